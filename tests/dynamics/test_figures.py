"""What the page says and draws, without a browser."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core import RandomNetwork
from core.plots.dynamics import members, motion, network, phases, sensitivity
from tests.strict import to_json
from ui.labs.dynamics import tasks
from ui.labs.dynamics.settings import SETTINGS
from ui.labs.dynamics.tasks import Watch


def portrait(net, seed=1, steps=10_000):
    return next(Watch(net, steps, seed).run())


def summary(net, seed=1, steps=10_000):
    return network.summary(portrait(net, seed, steps), core.stability_loss(net, seed=seed), seed)


def cells(table):
    return dict(table.describe()["rows"])


def named(chart):
    return {trace.get("name"): trace for trace in chart.data}


def test_the_curve_agrees_with_the_table_at_the_slider_s_stops():
    parts = [part for part, _ in tasks.Sweep(Watch(RandomNetwork(0), 2000, 1), 12).run()]
    sweep = core.GainSweep.joined(parts)
    chart = sensitivity.exponents(sweep, [core.LongRun(core.Phase.BISTABLE, None)] * 240, [], 8, 12)
    curve, marked = named(chart)["this network"], named(chart)["still a transient"]
    for g in (0.05, 3.75, 3.8, 6.8, 8.05, 8.25, 8.5, 8.55, 8.6, 12):
        now = portrait(RandomNetwork(g), steps=2000)
        assert curve["y"][curve["x"] == g] == pytest.approx([now.exponent.value], abs=1e-3)
        assert (g in marked["x"]) == (now.regime.name == "undecided")


def test_motion_below_the_loss_of_stability_is_said_to_coexist():
    table = summary(RandomNetwork(7), seed=35)
    assert cells(table)["Regime"] == "Cycle of period 12"
    assert cells(table)["Stability lost at g"].startswith("7.711")
    assert "A stable fixed point coexists" in table.note
    assert "fixed point" not in summary(RandomNetwork(7.5)).note


def test_rest_beyond_the_loss_of_stability_is_explained():
    net = RandomNetwork(theta_bar=0.2, j_bar=1, n_neurons=12)
    beyond = RandomNetwork(
        1.02 * core.stability_loss(net, seed=72).gain, 0.2, j_bar=1, n_neurons=12
    )
    assert "rests at a later fixed point" in summary(beyond, seed=72).note


def test_a_transient_gets_no_error_bar():
    assert cells(summary(RandomNetwork(3.77)))["Lyapunov exponent"].endswith(" so far")


def test_a_spectrum_says_what_it_decides():
    rest, chaos = portrait(RandomNetwork(3)), portrait(RandomNetwork(8.75))
    assert "rests here" in network.spectrum(rest, rest).note
    assert "unstable" in network.spectrum(chaos, chaos).note


def test_the_axes_of_the_return_map_hold_still_through_a_drag():
    before = portrait(RandomNetwork(7.5), steps=1000)
    dragged = (portrait(RandomNetwork(g), steps=1000) for g in (3, 5, 7, 9, 11))
    assert len({str(network.return_map(now, before).layout) for now in dragged}) == 1


@pytest.mark.parametrize(
    ("net", "words", "has_disc"),
    [
        (RandomNetwork(theta_bar=0.6), "There is no critical gain", True),
        (RandomNetwork(10, 0.38), "first order", False),
        (RandomNetwork(4, 1, 0.5, j_bar=2), "the mean activity has two stable states", False),
        (RandomNetwork(4, -1, j_bar=-3), "the mean activity can alternate", False),
        (RandomNetwork(2, 0.5, 0.2, j_bar=0.9), "outside the disc, at |λ| = 0.710", True),
        (RandomNetwork(0, 0, 0, 0, 0, 2), "There is no critical gain", True),
        (RandomNetwork(1000, -100, 100, n_neurons=3), "At g = 1000", True),
    ],
)
def test_the_theory_is_quoted_only_where_it_applies(net, words, has_disc):
    now = portrait(net, steps=1000)
    assert words in phases.reading(net, now.theory, core.transition(net), []).markup
    assert any("mean field, ρ" in name for name in named(network.spectrum(now, now))) == has_disc


def ends(low, high):
    return st.sampled_from([low, high]) | st.floats(low, high)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.builds(
        RandomNetwork,
        ends(0, 12) | st.just(1000),
        ends(-1, 1),
        ends(0, 2),
        ends(0, 1),
        ends(-4, 4),
        st.sampled_from([2, 5, 20]),
    ),
    st.integers(0, 99),
)
def test_every_setting_gives_figures_with_finite_axes_and_no_nan_in_words(net, seed):
    now, gains = portrait(net, seed, 1000), [net.g / 2 + 0.01, min(net.g + 0.02, 1000)]
    sweep = core.sweep_gains(net, gains, 200, seed)
    settling = core.settling(net, 12, 20, seed=seed)
    gap = {"N": 5, "networks": 20} | core.mean_field_gap(net, 3, 20, seed=seed)
    for view in (
        summary(net, seed, 1000),
        *(draw(now, now) for draw in (network.spectrum, network.return_map, network.traces)),
        sensitivity.exponents(sweep, [now.theory] * 2, [], net.g, 1000),
        sensitivity.bifurcations(sweep, net.g, 1000),
        members.settling_moments(settling),
        members.movement(settling),
        members.gaps([gap], 3, [5, 10]),
        members.gap_table([gap]),
        network.activity(now),
        sensitivity.distances(core.mean_field_separation(net, 5), core.separation(net, 5), []),
        motion.autocorrelation(*next(tasks.Autocorrelation(Watch(net, 200, seed)).run())),
        motion.all_exponents(core.lyapunov_spectrum(net, steps=200, seed=seed)),
    ):
        spec = view.describe()
        to_json(spec)
        words = f"{view.title} {view.note} {spec.get('rows')}".lower()
        assert not {"nan", "undefined"} & set(words.replace("'", " ").split())
        for side in ("xaxis", "yaxis") if "layout" in spec else ():
            low, high = spec["layout"][side].get("range", (0, 1))
            assert -np.inf < low < high < np.inf


@pytest.mark.parametrize(
    ("query", "g"),
    [({}, 7.5), ({"seed": "0"}, 4), ({"g": "4"}, 4), ({"g": "7.5", "seed": "2"}, 7.5)],
)
def test_only_a_bare_link_opens_on_the_torus(query, g):
    values, _ = SETTINGS.read_link(query)
    assert (values["g"], SETTINGS.write_link(values)) == (g, query)


@pytest.mark.parametrize("t_m", [0, 100, 500, 1000])
def test_every_time_that_the_ensemble_page_allows_has_a_gap(t_m):
    task = tasks.Gaps(RandomNetwork(), t_m, seed=1)
    assert max(task.networks) >= (10_000 if t_m <= 100 else 500)
    assert members.gap_table([next(task.run())]).rows[0][0] == 5


def test_the_task_of_all_exponents_factorises_few_matrices_between_two_yields(monkeypatch):
    task = tasks.AllExponents(tasks.Watch(core.RandomNetwork(g=10), 1000, seed=1))
    whole = core.lyapunov_spectrum(task.watch.net, steps=1000, seed=1, last=task.last)
    qr, calls = np.linalg.qr, []
    monkeypatch.setattr(np.linalg, "qr", lambda matrix: calls.append(1) or qr(matrix))
    counts, items = zip(*((len(calls), item) for item in task.run()), strict=True)
    assert counts[-1] > 2 * task.last and np.diff([0, *counts]).max() <= 30
    assert not any(items[:-1]) and (items[-1].exponents == whole.exponents).all()
