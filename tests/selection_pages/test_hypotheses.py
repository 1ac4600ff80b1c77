from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

import core
from core.plots.selection import hypotheses as figures
from core.plots.selection.sample import GRID
from core.selection.hypotheses import gram_spectrum, sixth_moment
from tests.strict import to_json
from ui.labs.bic.settings import experiment_of, penalty_of
from ui.labs.bic.tasks import ManySamples
from ui.labs.bic.teachers import teacher_of
from ui.labs.identifiability.settings import SETTINGS as IDENTIFIABILITY
from ui.labs.identifiability.theorem import PRESETS, SOUND


def verdicts(*args, **options):
    return {name: check.verdict for name, check in core.check_hypotheses(*args, **options).items()}


@pytest.mark.parametrize("name", core.TEACHERS)
def test_every_preset_teacher_passes(name):
    assert set(verdicts(core.TEACHERS[name]).values()) == {"holds"}


@pytest.mark.parametrize(
    ("preset", "broken", "outcome"),
    [
        ("Break H-1", ["H-1", "H-3"], "at"),  # mirrored units also bring the same functions twice
        ("Break H-2", ["H-2"], "at"),
        ("Break H-3", ["H-3"], "below"),
        ("Break H-4: too light", ["H-4"], "above"),
        ("Break H-4: too heavy", ["H-4"], "below"),
        ("Mend all", [], "at"),
    ],
)
def test_each_preset_breaks_what_it_names_and_k_hat_does_as_the_page_says(preset, broken, outcome):
    values = IDENTIFIABILITY.read_link({})[0] | SOUND | PRESETS[preset]
    experiment, penalty = experiment_of(values), penalty_of(values)
    found = verdicts(teacher_of(values), penalty=penalty, **experiment.law)
    assert [name for name, verdict in found.items() if verdict == "fails"] == broken
    assert experiment.teacher.k >= 2
    study = core.Study.combine(filter(None, ManySamples(experiment, (3200,), 20).run()))
    (share,) = study.rescored({"chosen": penalty}).shares()[outcome]
    assert share >= (0.2 if outcome == "above" else 0.9)


def test_inputs_of_few_values_are_uniform_on_them_with_unit_variance():
    teacher = core.TEACHERS["cross-2d"]
    x, y = core.draw_sample(teacher, 6000, input_levels=3)
    values, counts = np.unique(x, return_counts=True)
    np.testing.assert_allclose(values, [-(1.5**0.5), 0, 1.5**0.5])
    assert stats.chisquare(counts).pvalue > 0.001
    np.testing.assert_array_equal(core.draw_sample(teacher, 50, input_levels=3)[1], y[:50])
    assert sixth_moment(input_levels=3) == pytest.approx(2 / 3 * 1.5**3)
    with pytest.raises(core.InputError, match="not both"):
        core.draw_sample(teacher, 50, input_df=5, input_levels=3)


def test_five_values_leave_five_independent_functions():
    spectrum = gram_spectrum(core.TEACHERS["three-steps"], input_levels=5)
    assert (len(spectrum), (spectrum > 1e-12).sum()) == (12, 5)


def test_an_ignored_input_needs_a_fourth_moment():
    blind, seeing = (core.Regressor(0, [1], [0.5], [[2, w]]) for w in (0, 1))
    assert [verdicts(blind, df)["H-3"] for df in (4, 5)] == ["fails", "holds"]
    assert verdicts(seeing, 4)["H-3"] == "holds"


def test_the_price_chart_has_the_gains_of_the_last_true_unit_and_of_a_spare_one():
    study = core.consistency_study(
        core.TEACHERS["bump"], sizes=(100, 900), replicates=4, max_units=3
    )
    true, spare, price = (
        trace["y"] for trace in figures.price_chart(study, core.Penalty(1, 0.5)).data
    )
    gains = np.diff(study.log_likelihood)
    np.testing.assert_allclose(
        [true, spare], [gains[..., 0].mean(axis=0), gains[..., 1].max(axis=0)]
    )
    np.testing.assert_allclose(price, [30, 90])


def test_the_functions_drawn_are_the_derivatives():
    teacher = core.Regressor(0, [1], [0.5], [[2, 1]])
    s = 0.5 + 2 * GRID
    slope, curvature = np.cosh(s) ** -2, -2 * np.sinh(s) / np.cosh(s) ** 3
    expected = [slope, GRID * slope, curvature, GRID**2 * curvature]
    for trace, y in zip(figures.functions_chart(teacher, np.empty(0)).data, expected, strict=True):
        np.testing.assert_allclose(trace["y"][:-1], y / np.abs(y).max(), atol=1e-5)


@pytest.mark.parametrize(("k", "d"), [(0, 1), (1, 1), (10, 1), (0, 3), (4, 20)])
def test_every_teacher_can_be_drawn(k, d):
    teacher = core.random_teacher(k, d, activation="logistic")
    views = [
        figures.units_chart(teacher),
        figures.same_function_chart(teacher),
        figures.functions_chart(teacher, np.array([-1.0, 1.0])),
        figures.set_chart(np.c_[teacher.b, teacher.w], 10, 0.1),
    ]
    assert all(to_json(view.describe()) for view in views)
    np.testing.assert_array_equal(views[-1].data[-1]["x"], teacher.w[:, 0])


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
