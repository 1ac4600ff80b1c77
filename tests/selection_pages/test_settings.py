from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core.plots.selection.network import network_view
from core.plots.selection.sample import Slice, cloud, handle_places, units_chart
from core.plots.selection.scores import score_bars
from core.selection.teachers import mystery_teacher
from tests.harness import run_sample
from tests.strict import to_json
from ui.kit.fields import Slider
from ui.labs.bic.python import teacher_code
from ui.labs.bic.settings import SETTINGS as BIC
from ui.labs.bic.settings import experiment_of, penalty_of
from ui.labs.bic.tasks import Fits, ManySamples
from ui.labs.bic.teachers import as_edited, teacher_of, with_unit_at
from ui.labs.identifiability.settings import SETTINGS as IDENTIFIABILITY
from ui.labs.identifiability.tasks import Ratios


def read(**query):
    values, notices = BIC.read_link({name: str(value) for name, value in query.items()})
    assert notices == []
    return values


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(1, 10), st.integers(1, 20), st.sampled_from(["tanh", "logistic"]))
def test_a_teacher_survives_its_link_and_its_python(k, d, activation):
    teacher = core.random_teacher(k, d, 5, activation)
    assert teacher_of(read(**BIC.write_link(read() | as_edited(teacher)))) == teacher
    assert run_sample(f"import core\n{teacher_code(teacher)}")["teacher"] == teacher


def test_links_use_the_names_of_the_python_arguments():
    values = read(beta=0, a="1,-1", b="0,1", w="1 2,2 -1", c=2, alpha=0.4)
    assert teacher_of(values) == core.Regressor(0, [1, -1], [0, 1], [[1, 2], [2, -1]])
    assert penalty_of(values) == core.Penalty(c=2, alpha=0.4)
    assert BIC.write_link(read(teacher="bump", penalty="AIC")) == {
        "teacher": "bump",
        "penalty": "AIC",
    }


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ({"a": "1,nan"}, "“nan” must be a number"),
        ({"a": "1 2"}, "separated by commas"),
        ({"a": ""}, "count of numbers"),
        ({"w": "1 2,3"}, "as many numbers"),
        ({"b": ",".join("1" * 11)}, "from 1 to 10"),
        ({"sizes": "50,1e9"}, "from 20 to 20,000"),
        ({"sigma": "0"}, "from 0.01"),
    ],
)
def test_bad_values_are_refused_with_the_cause(query, reason):
    values, (notice,) = BIC.read_link(query)
    assert reason in notice
    assert values == read()


@pytest.mark.parametrize("name", core.TEACHERS)
@pytest.mark.parametrize("sigma", BIC.fields["sigma"].track)
def test_presets_are_inside_the_bound_at_both_ends_of_the_noise(name, sigma):
    experiment_of(read(teacher=name, sigma=sigma)).check()


def test_the_widest_teacher_starts_at_a_size_that_can_fit_it():
    values = read(teacher="random", d=20, teacher_k=1, max_units=2, estimate_sigma=True)
    experiment = experiment_of(values)
    assert next(filter(None, Fits(experiment, experiment.sizes).run())).n == 28


def test_one_size_alone_and_on_the_path_is_what_python_selects():
    experiment = experiment_of(read(teacher="bump", max_units=3, bound=7))
    (alone,), (*_, on_path) = (
        filter(None, Fits(experiment, sizes).run()) for sizes in ((40,), experiment.sizes[:7])
    )
    x, y = core.draw_sample(core.TEACHERS["bump"], 40)
    assert alone.fits == on_path.fits == core.select_hidden_units(x, y, 1, 3, 0.4, bound=7).fits


def test_studies_pause_within_a_sample_and_every_bound_gets_the_same_ones():
    study = ManySamples(experiment_of(read(teacher="bump", max_units=3)), (30, 60), 3)
    steps = list(Ratios(study, (1, 10, 30)).run())
    assert steps.count(None) >= 2 * 2 * 3
    for bound in (10, 30):
        whole = core.consistency_study(
            core.TEACHERS["bump"], sizes=(30, 60), replicates=3, max_units=3, bound=bound
        )
        joined = core.Study.combine(batches[bound] for batches in steps if batches)
        np.testing.assert_array_equal(joined.log_likelihood, whole.log_likelihood)
    assert list(steps[-1]) == [10, 30]


def test_a_linear_network_is_no_teacher():
    with pytest.raises(core.InputError, match="activation"):
        as_edited(core.Regressor(0, [1], [0], [1], "linear"))


def test_bars_end_at_the_scores():
    choice = core.select_hidden_units(*core.draw_sample(core.TEACHERS["bump"], 80), min_units=0)
    for penalty in ("BIC", core.Penalty(0), core.Penalty(1000, 2)):
        scored = choice.rescored(penalty)
        chart = score_bars(scored)
        ends = chart.data[0]["y"] + chart.data[1]["y"]
        np.testing.assert_allclose(ends, scored.scores - scored.log_likelihood.max())
        assert chart.layout["yaxis"]["range"][0] < ends.max()
        assert chart.data[3]["text"].index("<b>k̂</b>") == scored.k_hat
        marked = [k for trace in chart.data[4:] for k in trace["x"]]
        assert marked == np.flatnonzero(ends < chart.layout["yaxis"]["range"][0]).tolist()


def test_a_slice_keeps_the_noise_and_a_large_cloud_its_place():
    experiment = experiment_of(read(teacher="pair-5d"))
    (x, y), teacher = experiment.sample(200), experiment.teacher
    view = Slice(teacher, 3, x, y, (-3, 3))
    on_slice = teacher.predict(x * [0, 0, 0, 1, 0])
    np.testing.assert_allclose(view.points[1] - on_slice, y - teacher.predict(x), atol=1e-5)
    shades = cloud(np.full(500, 1.0), np.full(500, -0.7), (-2, 2))
    ((row, column),) = np.argwhere(shades["z"])
    assert abs(shades["x0"] + column * shades["dx"] - 1) <= shades["dx"] / 2
    assert abs(shades["y0"] + row * shades["dy"] + 0.7) <= shades["dy"] / 2


def test_units_turn_on_their_lines():
    experiment = experiment_of(read(teacher="folds-2d"))
    teacher, constant = experiment.teacher, core.random_teacher(0, 2)
    chart = units_chart(teacher, constant, 0)
    ends = np.c_[chart.data[0]["x"], chart.data[0]["y"]].reshape(teacher.k, 3, 2)[:, :2]
    np.testing.assert_allclose(np.vecdot(ends, teacher.w[:, None]).T + teacher.b, 0, atol=1e-4)
    assert to_json(chart.describe())


@pytest.mark.parametrize("page", [BIC, IDENTIFIABILITY], ids=lambda page: page.page)
def test_both_ends_of_every_slider_can_be_fitted(page):
    sliders = {name: kind for name, kind in page.fields.items() if isinstance(kind, Slider)}
    for name, slider in sliders.items():
        stops = slider.stops or slider.describe()["track"]
        for end in (stops[0], stops[-1]):
            values, notices = page.read_link({name: str(end)})
            *_, choice = Fits(experiment_of(values), (30,)).run()
            assert notices == [] and np.isfinite(choice.rescored(penalty_of(values)).scores).all()


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.integers(0, 99), st.floats(-2, 2), st.floats(-3, 3), st.sampled_from(["tanh", "logistic"])
)
def test_a_dragged_handle_lands_under_the_pointer_and_moves_no_other_unit(seed, x, y, phi):
    teacher = core.random_teacher(3, 1, seed, phi)
    moved = with_unit_at(teacher, 1, 0, x, y, bound=10)
    units, places = handle_places(moved, 0)
    (place,) = places[units == 1]
    np.testing.assert_allclose([place, *moved.predict([place])], [x, y], atol=0.006)
    for name in "abw":
        np.testing.assert_array_equal(getattr(moved, name)[::2], getattr(teacher, name)[::2])


def test_mysteries_vary_and_enough_points_solve_them():
    teachers = [mystery_teacher(seed) for seed in range(16)]
    assert {teacher.k for teacher in teachers} == {1, 2, 3, 4}
    for seed, teacher in enumerate(teachers):
        *_, choice = Fits(
            experiment_of(read(teacher="mystery", teacher_seed=seed)), (20_000,)
        ).run()
        assert choice.k_hat == teacher.k


def test_the_network_is_drawn_with_every_weight():
    network = core.Regressor(-0.5, [1.25, -2], [0.3, -1], [[2, -4], [0.5, 1]])
    drawing = ElementTree.fromstring(network_view(network, "").markup)
    assert [text.text for text in drawing.iter("tspan")] == [
        *("tanh(0.30 + 2.00 x₁ − 4.00 x₂)", "1.25", "tanh(−1.00 + 0.50 x₁ + 1.00 x₂)", "−2.00"),
        *("x₁", "x₂", "y", "− 0.50"),
    ]
    signs = [edge.get("class")[0] for edge in drawing.iter("line")]
    assert "".join(signs) == "pnpppn"
    for k, d in ((0, 1), (10, 20)):
        drawing = ElementTree.fromstring(network_view(core.random_teacher(k, d), "").markup)
        assert len(drawing.findall("line")) == k * (d + 1)
