"""What a table supports: the mean, a straight line or a network, and why."""

from .effects import effect_curves
from .held_out import held_out_errors
from .remarks import Remark, Remedy
from .result import Analysis
from .steps import analyse

__all__ = [
    "Analysis",
    "Remark",
    "Remedy",
    "analyse",
    "effect_curves",
    "held_out_errors",
]
