"""Write sample_export.csv: the made-up till lines of a shop that does not exist.

Each customer has one or two tastes and buys mostly within them. The file is then made untidy in
the ways of a real export. Usage: python data/make_sample.py
"""

from datetime import date, timedelta
from pathlib import Path

import numpy as np

STAPLES = ["bread", "milk", "eggs", "butter", "apples", "bananas"]
TASTES = [
    ["tea", "scones", "jam", "clotted cream", "shortbread", "honey", "lemons", "oatcakes"],
    ["pasta", "passata", "parmesan", "basil", "olive oil", "garlic", "red wine", "olives"],
    ["flour", "baker's yeast", "sugar", "cocoa", "vanilla", "almonds", "salt, coarse", "raisins"],
    ["rice", "tofu", "soy sauce", "ginger", "noodles", "chillies", "limes", "coconut milk"],
    ["coffee", "croissants", "crème fraîche", "muesli", "yoghurt", "berries", "juice", "pâté"],
]
CUSTOMERS, RECEIPTS, DAYS = 300, 900, 28

rng = np.random.default_rng(0)
products = STAPLES + [product for taste in TASTES for product in taste]
prices = dict(zip(products, rng.integers(8, 60, len(products)) / 10, strict=True))
appeal = np.ones((CUSTOMERS, len(products))) * 0.4
appeal[:, : len(STAPLES)] = 3
for row in appeal:
    for taste in rng.choice(len(TASTES), rng.integers(1, 3), replace=False):
        first = products.index(TASTES[taste][0])
        row[first : first + 8] = np.linspace(8, 3, 8)

header = "Receipt;Date;Customer;Product;Qty;Amount"
lines, total = ["MADE-UP DATA: till export of an imaginary shop", "", header], 0.0
for receipt in range(RECEIPTS):
    day = date(2025, 2, 1) + timedelta(receipt * DAYS // RECEIPTS)
    who = rng.integers(CUSTOMERS)
    card = "" if rng.random() < 0.04 else f"{who + 1:04}"  # no loyalty card was shown
    size, is_return = rng.integers(2, 7), rng.random() < 0.02
    for product in rng.choice(products, size, replace=False, p=appeal[who] / appeal[who].sum()):
        quantity = -1 if is_return else rng.choice([1, 1, 1, 2, 3])
        total += (amount := quantity * prices[product])
        label = product + " " * (rng.random() < 0.05)
        cells = [receipt + 1, f"{day:%d/%m/%Y}", card, label, quantity, f"{amount:.2f}"]
        lines.append(";".join(map(str, cells)).replace(".", ","))
        if is_return:
            break
    if receipt == RECEIPTS // 2:
        lines += ["", header]  # two fortnights' exports, pasted together
lines.append(f";;Total;;;{total:.2f}".replace(".", ","))
text = "\r\n".join(lines) + "\r\n"
Path(__file__).with_name("sample_export.csv").write_bytes(text.encode("windows-1252"))
