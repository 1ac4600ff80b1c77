"""Backpropagation: a whole training run, computed ahead and played in the browser."""

from ui.kit import address
from ui.labs.training import panels
from ui.labs.training.settings import SETTINGS, notes_rule
from ui.site import layout

EXAMPLES: dict[str, dict[str, object]] = {
    "As in the notes": {"dataset": "xor", **notes_rule("xor")},
    "The spiral": {"dataset": "spiral"},
    "No hidden layer, the right inputs": {"hidden": "", "features": "squares"},
    "Overfitting": {"n": 100, "noise": 0.4, "hidden": "16,16", "rate": 0.1, "show_test": 1},
    "Vanishing gradients": {"activation": "logistic", "hidden": "4,4,4,4,4,4"},
    "Divergence": {"dataset": "wave", "hidden": "", "rate": 2.2, "batch_size": 250},
}

layout.header(
    "Training", "Watch each hidden cell find a simple shape, and the output combine them.", SETTINGS
)
panels.lab()
if not address.presenting():
    layout.try_these("training", EXAMPLES)
panels.take_away()
