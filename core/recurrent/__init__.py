"""Random recurrent networks: ensembles, their mean field, and the dynamics of one network."""

from .dynamics.critical import Transition, critical_gain, transition
from .dynamics.diagram import PhaseDiagram, phase_diagram
from .dynamics.distance import mean_field_autocorrelation, mean_field_separation, separation
from .dynamics.drawn import DrawnNetwork, draw_network
from .dynamics.ensembles import Settling, mean_field_gap, settling
from .dynamics.lyapunov import LyapunovSpectrum, lyapunov_spectrum
from .dynamics.regime import Regime
from .dynamics.runs import GainSweep, NetworkRun, lyapunov_exponent, run_network, sweep_gains
from .dynamics.stability import Spectrum, StabilityLoss, stability_loss
from .dynamics.stationary import LongRun, Phase, long_run, long_run_means
from .ensemble import Sample, simulate, simulate_times
from .network import RandomNetwork
from .published import compare_with_printed
from .theory import MeanField, mean_field

__all__ = [
    "DrawnNetwork",
    "GainSweep",
    "LongRun",
    "LyapunovSpectrum",
    "MeanField",
    "NetworkRun",
    "Phase",
    "PhaseDiagram",
    "RandomNetwork",
    "Regime",
    "Sample",
    "Settling",
    "Spectrum",
    "StabilityLoss",
    "Transition",
    "compare_with_printed",
    "critical_gain",
    "draw_network",
    "long_run",
    "long_run_means",
    "lyapunov_exponent",
    "lyapunov_spectrum",
    "mean_field",
    "mean_field_autocorrelation",
    "mean_field_gap",
    "mean_field_separation",
    "phase_diagram",
    "run_network",
    "separation",
    "settling",
    "simulate",
    "simulate_times",
    "stability_loss",
    "sweep_gains",
    "transition",
]
