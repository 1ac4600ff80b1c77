"""Random recurrent networks: ensembles, their mean field, and the dynamics of one network."""

from . import dynamics
from .dynamics import *  # noqa: F403
from .ensemble import Sample, simulate, simulate_times
from .network import RandomNetwork
from .published import compare_with_printed
from .theory import MeanField, mean_field

__all__ = [
    "MeanField",
    "RandomNetwork",
    "Sample",
    "compare_with_printed",
    "mean_field",
    "simulate",
    "simulate_times",
]
__all__ += dynamics.__all__
