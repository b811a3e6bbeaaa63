"""Numbers as people write them: 4.5, 4,5, 1 234,5, 1,234.5, (2) and 2- for -2."""

import math
import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# By decimal mark. Whichever other mark the whole part holds must stand between thousands.
_FORMS = {
    mark: re.compile(rf"[-+]?(\d*|[1-9]\d{{0,2}}([ '’{other}]\d{{3}})+)([{mark}]\d*)?(e[-+]?\d+)?")
    for mark, other in [(".", ","), (",", ".")]
}


def readings(labels: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Each label's value if the decimal mark is a point, and if it is a comma; NaN for none."""
    try:
        filled = pc.if_else(pc.equal(labels, ""), None, labels)
        point = filled.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        texts = [_tidy(label) for label in labels.to_pylist()]
        point, comma = (np.array([_value(text, mark) for text in texts]) for mark in ".,")
        return point, comma
    point = np.where(np.isfinite(point), point, np.nan)
    dotted = pc.match_substring(labels, ".").to_numpy(zero_copy_only=False)
    comma = np.where(dotted, np.nan, point)
    for k in np.flatnonzero(pc.match_substring_regex(labels, r"^-?\d{1,3}\.\d{3}$")):
        comma[k] = _value(labels[k].as_py(), ",")
    return point, comma


def _tidy(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower().replace("\u2212", "-")
    return re.sub(r"^\((.*)\)$|^(.+)-$", r"-\1\2", text)


def _value(text: str, mark: str) -> float:
    if not (_FORMS[mark].fullmatch(text) and re.match(r"[-+]?[.,]?\d", text)):
        return math.nan
    value = float(re.sub(rf"[^-+e\d{mark}]", "", text).replace(",", "."))
    return value if math.isfinite(value) else math.nan
