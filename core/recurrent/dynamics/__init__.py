"""Single networks over time, and what the mean field says of their stability."""

from .critical import Transition, critical_gain, transition
from .diagram import PhaseDiagram, phase_diagram
from .distance import mean_field_separation, separation
from .drawn import DrawnNetwork, draw_network
from .ensembles import Settling, mean_field_gap, settling
from .regime import Regime
from .runs import GainSweep, NetworkRun, lyapunov_exponent, run_network, sweep_gains
from .stability import Spectrum, StabilityLoss, stability_loss
from .stationary import LongRun, Phase, long_run

__all__ = [
    "DrawnNetwork",
    "GainSweep",
    "LongRun",
    "NetworkRun",
    "Phase",
    "PhaseDiagram",
    "Regime",
    "Settling",
    "Spectrum",
    "StabilityLoss",
    "Transition",
    "critical_gain",
    "draw_network",
    "long_run",
    "lyapunov_exponent",
    "mean_field_gap",
    "mean_field_separation",
    "phase_diagram",
    "run_network",
    "separation",
    "settling",
    "stability_loss",
    "sweep_gains",
    "transition",
]
