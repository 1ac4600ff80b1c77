"""Choosing the number of hidden units by penalised maximum likelihood."""

from .choice import Selection, select_along, select_hidden_units
from .criteria import PENALTIES, Penalty
from .model import Regressor
from .study import Study, consistency_study, study_batches
from .teachers import TEACHERS, check_teacher, draw_sample, random_teacher

__all__ = [
    "PENALTIES",
    "TEACHERS",
    "Penalty",
    "Regressor",
    "Selection",
    "Study",
    "check_teacher",
    "consistency_study",
    "draw_sample",
    "random_teacher",
    "select_along",
    "select_hidden_units",
    "study_batches",
]
