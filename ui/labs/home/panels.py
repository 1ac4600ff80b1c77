"""Each lab's picture, in a panel of its own: the first need not wait for the last."""

import core
from core.plots import home as plots
from core.recurrent.experiment import Experiment
from ui.kit.board import board
from ui.kit.compute import compute
from ui.kit.panels import main_panel
from ui.labs.home.tasks import Boundary, ChosenFit


@main_panel
def activations() -> None:
    found = compute(Experiment(core.RandomNetwork(g=2.5), 20, networks=300, pooled=True, seed=0))
    charts = [plots.activations(found.last)] if found.last else []
    board("activations", *charts, status=found.status("Simulating"))


@main_panel
def boundary() -> None:
    found = compute(Boundary())
    board("boundary", *(plots.boundary(*it) for it in found.items), status=found.status("Training"))


@main_panel
def chosen_fit() -> None:
    found = compute(ChosenFit())
    board("fit", *(plots.chosen_fit(*it) for it in found.items), status=found.status("Fitting"))
