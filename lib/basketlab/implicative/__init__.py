"""Statistical implicative measures, rule mining, and the models SIR, UIR and IIR."""

from basketlab.implicative.individuals import agreement, contribution, typicality
from basketlab.implicative.measures import MEASURES, cohesion, entropic_intensity, index, intensity
from basketlab.implicative.mining import mine_rules

__all__ = [
    "MEASURES",
    "agreement",
    "cohesion",
    "contribution",
    "entropic_intensity",
    "index",
    "intensity",
    "mine_rules",
    "typicality",
]
