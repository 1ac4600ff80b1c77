"""The played protocol and the band of u."""

import numpy as np
import pytest
from scipy import integrate, stats

import core
from core.plots import protocol as film
from core.plots.band import band_views
from core.recurrent.protocol import Protocol
from core.recurrent.summary import X_EDGES, Summary
from tests.strict import to_json


def played(t_m=20, **parameters):
    return list(Protocol(core.RandomNetwork(**parameters), t_m, seed=0).run())[-1]


def area(trace):
    return np.diff(trace["x"]) @ np.array(trace["y"][:-1])


def test_what_is_read_on_screen_is_what_enters_the_histogram():
    run, counted = played(5, n_neurons=20, theta_bar=0.1), []
    for stage in film.stages(run):
        _, course, histogram = film.charts(run, stage)
        counts = histogram.data[0]["y"][:-1]
        if stage.action == "drop":
            read = course.data[-1]["y"][0]
            before, _ = np.histogram(run.readings[: stage.network.number - 1], X_EDGES)
            np.testing.assert_array_equal(counts - before, np.histogram(read, X_EDGES)[0])
        counted.append(counts.sum())
    assert counted == sorted(counted)
    assert (counted[0], counted[-1]) == (0, 10_000)
    other = core.simulate(core.RandomNetwork(theta_bar=0.1, n_neurons=20), 5, seed=1)
    assert stats.ks_2samp(run.readings, other.x.ravel()).pvalue > 0.01


@pytest.mark.parametrize(
    "settings", [{"t_m": 0, "n_neurons": 5000}, {"n_neurons": 2}, {"t_m": 1, "sigma_j": 0}]
)
def test_the_experiment_plays_at_the_sliders_ends(settings):
    run = played(**settings)
    stages = film.stages(run)
    assert [stage.action for stage in stages[:8:7]] == ["draw", "start"]
    for stage in stages[::7]:
        assert to_json([chart.describe() for chart in film.charts(run, stage)])


@pytest.mark.parametrize("g", [0, 0.5, 4, 50])
@pytest.mark.parametrize(("low", "high"), [(0.05, 0.45), (-1.5, -0.25), (-0.05, 0.05)])
def test_a_band_and_its_image_hold_the_same_neurons(g, low, high):
    sample = core.simulate(core.RandomNetwork(g=g), 5, 100, pooled=True)
    u, _, x, _ = band_views(Summary.of(sample), 3, (low + high) / 2, high - low, 300)
    inside = (low <= sample.u) & (sample.u < high)
    counts, _ = np.histogram(sample.x[inside], X_EDGES)
    np.testing.assert_allclose(x.data[-1]["y"][:-1], 25 * counts / sample.x.size, atol=1e-6)
    assert area(u.data[-1]) == pytest.approx(inside.mean(), abs=0.01)
    share = u.note.split("%")[0]
    assert float(share) == pytest.approx(100 * inside.mean(), abs=0.051)
    assert x.note.startswith(f"The same {share}%")


def test_the_stated_density_of_x_is_that_of_the_mean_field():
    law = core.mean_field(core.RandomNetwork(g=3, theta_bar=0.2))
    p_u = stats.norm(law.u_mean, law.u_variance**0.5).pdf
    mass, _ = integrate.quad(lambda x: p_u(np.arctanh(2 * x - 1) / 3) / (6 * x * (1 - x)), 0.1, 0.7)
    assert np.ptp(law.x_cdf(np.array([0.1, 0.7]))) == pytest.approx(mass)


def test_the_experiment_plays_by_itself_and_keeps_its_place(visit):
    lab = visit("/ensemble")
    lab.page.get_by_role("radio", name="The experiment").check()
    lab.page.get_by_text("Start it from uniform activations").wait_for()
    lab.click("Reset").click("Next step").click("Next step").page.reload()
    assert "Run it: t = 1" in lab.settle().text()
    lab.page.get_by_role("slider", name="Progress").press("End")
    assert sum(lab.settle().traces("readings")[0]["y"][:-1]) == 10_000


def test_on_a_phone_a_tap_moves_the_band_beside_its_controls(visit):
    lab = visit("/ensemble?view=band&theta_bar=0.2", width=390, height=750, has_touch=True)
    assert next(t["x"] for t in lab.traces("potentials") if t["name"] == "−θ̄") == [-0.2, -0.2]
    box = lab.view("potentials").locator(".nsewdrag").bounding_box()
    lab.page.touchscreen.tap(box["x"] + box["width"] / 3, box["y"] + 20)
    lab.page.wait_for_url("**band_at=*")
    band = lab.settle().traces("potentials")[-1]["x"]
    assert (band[0], band[-1]) == pytest.approx((-1.2, -0.8), abs=0.06)
    picture, control = lab.view("activations").bounding_box(), lab.field("band_at").bounding_box()
    assert picture["y"] + picture["height"] < control["y"] < 750 - control["height"]
