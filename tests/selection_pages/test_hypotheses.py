from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

import core
from core.selection.hypotheses import gram_spectrum, sixth_moment
from ui.labs.bic.settings import experiment_of, penalty_of
from ui.labs.bic.teachers import teacher_of
from ui.labs.identifiability.settings import SETTINGS as IDENTIFIABILITY
from ui.labs.identifiability.theorem import PRESETS


def verdicts(*args, **options):
    return {name: check.verdict for name, check in core.check_hypotheses(*args, **options).items()}


@pytest.mark.parametrize("name", core.TEACHERS)
def test_every_preset_teacher_passes(name):
    assert set(verdicts(core.TEACHERS[name]).values()) == {"holds"}


@pytest.mark.parametrize(
    ("preset", "broken"),
    [
        ("Break H-1", ["H-1", "H-3"]),  # mirrored units also bring the same functions twice
        ("Break H-2", ["H-2"]),
        ("Break H-3", ["H-3"]),
        ("Break H-4", ["H-4"]),
        ("Mend all", []),
    ],
)
def test_each_preset_breaks_what_it_names(preset, broken):
    values = IDENTIFIABILITY.read_link({})[0] | PRESETS[preset]
    found = verdicts(teacher_of(values), experiment_of(values).input_df, penalty_of(values))
    assert [name for name, verdict in found.items() if verdict == "fails"] == broken


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.integers(1, 4),
    st.integers(1, 3),
    st.integers(0, 999),
    st.sampled_from(["tanh", "logistic"]),
    st.lists(st.sampled_from(["twin", "mirror", "silent", "flat"]), max_size=5),
)
def test_the_minimal_form_drops_spare_units_and_keeps_the_function(k, d, seed, phi, extras):
    teacher, rng = core.random_teacher(k, d, seed, phi), np.random.default_rng(seed)
    rows = list(np.c_[teacher.a, teacher.b, teacher.w])
    for extra in extras:
        a, unit = rng.normal(), rows[rng.integers(k)][1:]
        made = {
            "twin": np.r_[a, unit],
            "mirror": np.r_[a, -unit],
            "silent": np.r_[0, rng.normal(size=d + 1)],
            "flat": np.r_[a, rng.normal(), np.zeros(d)],
        }
        rows.append(made[extra])
    table, x = rng.permutation(rows), rng.normal(size=(20, d))
    padded = replace(teacher, a=table[:, 0], b=table[:, 1], w=table[:, 2:])
    assert core.minimal_form(padded).k == k
    np.testing.assert_allclose(core.minimal_form(padded).predict(x), padded.predict(x), atol=1e-12)
    assert (verdicts(padded)["H-1"] == "fails") == bool({"mirror", "flat"} & set(extras))


def test_units_that_cancel_leave_a_constant():
    nothing = core.minimal_form(core.Regressor(0.3, [1, 1], [1, -1], [2, -2]))
    assert (nothing.k, nothing.beta) == (0, 0.3)
    assert set(verdicts(nothing).values()) == {"holds"}


def test_the_sixth_moment_matches_scipy_and_ends_at_six_degrees_of_freedom():
    for df in (7, 10, 30):
        unit_variance = stats.t(df, scale=((df - 2) / df) ** 0.5)
        assert sixth_moment(df) == pytest.approx(unit_variance.moment(6), rel=1e-4)
    teacher = core.TEACHERS["bump"]
    assert [verdicts(teacher, df)["H-2"] for df in (6, 6.1)] == ["fails", "holds"]


def test_the_gram_spectrum_matches_quadrature():
    b, w, x = np.array([[2], [-1]]), np.array([[2.5], [1.5]]), np.linspace(-9, 9, 4001)
    slope = np.cosh(b + w * x) ** -2
    curvature = np.gradient(slope, x, axis=1) / w
    functions = np.vstack([x**2 * curvature, curvature, x * slope, slope])
    gram = integrate.simpson(functions[:, None] * functions * stats.norm.pdf(x), x=x)
    exact = np.linalg.eigvalsh(gram / np.sqrt(np.outer(np.diag(gram), np.diag(gram))))[::-1]
    found = gram_spectrum(core.Regressor(0, [1, 1], b.ravel(), w))
    np.testing.assert_allclose(found, exact, rtol=0.25)


def test_twins_lose_half_the_rank():
    spectrum = gram_spectrum(core.Regressor(0, [1, 2], [1, 1], [[1, 2], [1, 2]]))
    assert (len(spectrum), (spectrum > 1e-12).sum()) == (14, 7)


@pytest.mark.parametrize(("b", "w"), [([0, 1e-5], [2, 2]), ([0, 50], [2, 2]), ([0, 0], [2, 1e5])])
def test_what_numbers_cannot_settle_is_undecided(b, w):
    assert verdicts(core.Regressor(0, [1, 1], b, w))["H-3"] == "undecided"


@pytest.mark.parametrize(
    ("penalty", "clauses"),
    [
        *((name, [True, True, True]) for name in ("BIC", "Hannan–Quinn", "√n")),
        ("AIC", [True, False, True]),
        ("linear", [True, True, False]),
        (core.Penalty(3, 0.01), [True, True, True]),
        (core.Penalty(3, 0.99), [True, True, True]),
        (core.Penalty(0.01, 1.1), [True, True, False]),
        (core.Penalty(0, 1), [False, False, True]),
    ],
)
def test_the_clauses_of_h4(penalty, clauses):
    assert list(core.penalty_clauses(penalty).values()) == clauses
    assert (core.check_penalty(penalty).verdict == "holds") == all(clauses)


def test_bad_arguments_are_named():
    with pytest.raises(core.InputError, match="penalty"):
        core.check_penalty(lambda n, k: k)
    with pytest.raises(core.InputError, match="input_df"):
        core.check_hypotheses(core.TEACHERS["bump"], input_df=2)
    with pytest.raises(core.InputError, match="teacher"):
        core.check_hypotheses("bump")
