"""Backpropagation: a multilayer perceptron, one traced step, training, and data to train on."""

from .blame import Blame
from .datasets import Dataset, make_dataset
from .exercise import Exercise, make_exercise
from .mlp import MLP
from .preparation import Preparation
from .problem import Problem
from .step import Step, backprop_step
from .training import Run, train

__all__ = [
    "MLP",
    "Blame",
    "Dataset",
    "Exercise",
    "Preparation",
    "Problem",
    "Run",
    "Step",
    "backprop_step",
    "make_dataset",
    "make_exercise",
    "train",
]
