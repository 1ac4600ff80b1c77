"""What each page computes for a link, from the page's own settings and the public interface."""

import numpy as np

import core
from ui.labs.backprop.settings import SETTINGS as BACKPROP
from ui.labs.bic import settings as bic
from ui.labs.bic.settings import SETTINGS as BIC
from ui.labs.bic.tasks import Fits, ManySamples
from ui.labs.dynamics.settings import SETTINGS as DYNAMICS
from ui.labs.ensemble.settings import SETTINGS as ENSEMBLE
from ui.labs.ensemble.settings import experiment_of, network_of
from ui.labs.identifiability.settings import SETTINGS as IDENTIFIABILITY
from ui.labs.training.loading import training_of
from ui.labs.training.settings import SETTINGS as TRAINING

SETTINGS = {s.page: s for s in (ENSEMBLE, DYNAMICS, BACKPROP, TRAINING, BIC, IDENTIFIABILITY)}


def values_of(page, query):
    values, notices = SETTINGS[page].read_link({name: str(v) for name, v in query.items()})
    assert notices == []
    return values


def sample(values):
    return experiment_of(values).sample()


def theory(values):
    return core.mean_field(network_of(values), values["t_m"])


def first_step(values):
    mlp = core.MLP([np.array(layer) for layer in values["weights"]], values["activation"])
    example = values["x"][0], values["target"][0]
    return core.backprop_step(
        mlp, *example, values["rate"], train_thresholds=values["train_thresholds"]
    )


def error_after(values):
    step = first_step(values)
    return core.backprop_step(step.updated, values["x"][0], values["target"][0]).error


def accuracy(values):
    setup = training_of(values)
    problem = setup.problem()
    mlp, rule = setup.first_network(problem), setup.rule(has_classes=True)
    run = core.train(mlp, *problem.train, epochs=values["epochs"], **rule)
    return problem.score(run.mlp, *problem.test)


def selection(values):
    *_, choice = Fits(bic.experiment_of(values), (values["n"],)).run()
    return choice.rescored(bic.penalty_of(values))


def study(values):
    task = ManySamples(bic.experiment_of(values), values["sizes"], values["replicates"])
    return core.Study.combine(filter(None, task.run()))
