"""The settings of /identifiability."""

from core.limits import Range
from core.plots.selection.valleys import HEIGHTS, WEIGHTS
from core.selection import limits
from ui.kit.fields import Choice, Number, Slider, Tabs
from ui.kit.settings import Settings
from ui.labs.bic.settings import BOUND_HELP, REPLICATES, SHARED
from ui.labs.bic.teachers import teacher_fields

SIZES = (50, 200, 800, 3200)
BOUNDS = (3.0, 10.0, 30.0, 100.0)
_VALLEYS = {"twins": "Twins: w₂ = w⁰", "silent": "Silent: a₂ = 0", "free": "Free to leave"}
_CONDITIONS = ("first", "H-1", "H-2", "H-3", "H-4", "Θ")  # "first" is the first in doubt
_TOPICS = {
    "valley": "Flat valleys",
    "melting": "Melting unit",
    "ratio": "Likelihood ratio",
    "hypotheses": "Hypotheses",
}

SETTINGS = Settings(
    "identifiability",
    topic=Tabs("Topic", "valley", _TOPICS),
    hypothesis=Choice("Hypothesis", "first", {name: name for name in _CONDITIONS}),
    valley=Choice("Valley", "twins", _VALLEYS),
    a2=Slider("Second height a₂", 0.6, Range(float(HEIGHTS[0]), float(HEIGHTS[-1])), 0.01),
    w2=Slider("Second weight w₂", 1.0, Range(0, float(WEIGHTS[-1])), 0.01),
    b2=Slider("Second bias b₂", 0.0, Range(-3, 3), 0.05),
    **teacher_fields("one-step"),
    **SHARED,
    bound=Slider("Bound", limits.DEFAULT_BOUND, limits.BOUND, stops=BOUNDS, help=BOUND_HELP),
    n=Slider("Sample size n", 200, Range(30, SIZES[-1], whole=True), stops=SIZES),
    replicates=Number("Samples", 400, REPLICATES),
)
