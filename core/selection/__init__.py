"""Choosing the number of hidden units by penalised maximum likelihood."""

from .choice import Selection, select_along, select_hidden_units, select_in_steps
from .criteria import PENALTIES, Penalty
from .hypotheses import check_hypotheses, check_penalty, minimal_form, penalty_clauses
from .identifiability import likelihood_gain, melting_network, ratio_table, split_network
from .model import Regressor
from .resampling import Bootstrap, bootstrap
from .study import Study, consistency_study, study_batches, study_in_steps
from .teachers import TEACHERS, check_teacher, draw_sample, random_teacher

__all__ = [
    "PENALTIES",
    "TEACHERS",
    "Bootstrap",
    "Penalty",
    "Regressor",
    "Selection",
    "Study",
    "bootstrap",
    "check_hypotheses",
    "check_penalty",
    "check_teacher",
    "consistency_study",
    "draw_sample",
    "likelihood_gain",
    "melting_network",
    "minimal_form",
    "penalty_clauses",
    "random_teacher",
    "ratio_table",
    "select_along",
    "select_hidden_units",
    "select_in_steps",
    "split_network",
    "study_batches",
    "study_in_steps",
]
