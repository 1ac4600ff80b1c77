"""Every kind of result prints briefly, shows as a table, converts to a DataFrame, and plots."""

import inspect
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import core
from core.plots.catalogue import FIGURES, INSTEAD
from core.plots.figure import PALETTE
from core.results import Result
from tests.harness import ROOT

NET = core.RandomNetwork(g=6, n_neurons=30)
TEACHER = core.TEACHERS["one-step"]
TAG = "<img src=x>"


def xor():
    return core.Problem(core.make_dataset("xor", n=60))


def tagged_table():
    x = np.linspace(-2, 2, 60)
    return pd.DataFrame({TAG: x, "y" + TAG: np.tanh(3 * x) + 0.1 * np.sin(40 * x)})


MAKERS = {
    core.Sample: lambda: core.simulate(NET, networks=200),
    core.MeanField: lambda: core.mean_field(NET),
    core.Settling: lambda: core.settling(NET, 5, 20),
    core.DrawnNetwork: lambda: core.draw_network(NET),
    core.NetworkRun: lambda: core.run_network(NET, 200),
    core.Spectrum: lambda: made(core.NetworkRun).spectrum,
    core.LyapunovSpectrum: lambda: core.lyapunov_spectrum(NET, steps=200),
    core.GainSweep: lambda: core.sweep_gains(NET, np.geomspace(9, 1, 20), 200),
    core.PhaseDiagram: lambda: core.phase_diagram(NET, [8, 1, 2], [0, 0.5]),
    core.LongRun: lambda: core.long_run(NET),
    core.Transition: lambda: core.transition(NET),
    core.StabilityLoss: lambda: core.stability_loss(NET),
    core.MLP: lambda: xor().network([40, 30]),
    core.Step: lambda: core.backprop_step(core.MLP.random((2, 3, 1)), [1, 2], 1),
    core.Blame: lambda: core.Blame(made(core.Step), 0, 1, 1),
    core.Exercise: lambda: core.make_exercise(7),
    core.Run: lambda: core.train(xor().network([3]), *xor().train, epochs=50),
    core.Dataset: lambda: core.make_dataset("iris"),
    core.Problem: xor,
    core.Regressor: lambda: made(core.Analysis).model,
    core.Selection: lambda: made(core.Analysis).selection,
    core.Study: lambda: core.consistency_study(
        TEACHER, sizes=[30, 60], replicates=2, max_units=2
    ).rescored({"BIC": "bic", TAG: lambda n, k: k}),
    core.Analysis: lambda: core.analyse(tagged_table(), max_units=2),
    core.Bootstrap: lambda: made(core.Analysis).bootstrap(replicates=3),
    core.Table: lambda: core.inspect_table(tagged_table().to_csv(index=False).encode()),
}


@cache
def made(kind):
    return MAKERS[kind]()


def traces(figure):
    return {trace.name: trace for trace in figure.data}


@pytest.mark.parametrize("kind", MAKERS, ids=lambda kind: kind.__name__)
def test_a_result_is_shown_briefly_and_converts(kind):
    result = made(kind)
    assert repr(result).startswith(kind.__name__) and len(repr(result).splitlines()) <= 15
    assert "<table" in result._repr_html_() and TAG not in result._repr_html_()
    frame = result.to_frame()
    assert len(frame) and all(isinstance(name, str) for name in frame.columns)


def test_every_public_result_is_tried():
    public = [getattr(core, name) for name in core.__all__]
    assert {each for each in public if inspect.isclass(each) and issubclass(each, Result)} == {
        *MAKERS
    }


@pytest.mark.parametrize(
    ("kind", "name"), [(k, name) for k in FIGURES if k is not np.ndarray for name in FIGURES[k]]
)
def test_every_figure_is_drawn_in_real_colours(kind, name):
    figure = core.plot(made(kind), name)
    assert isinstance(figure, go.Figure) and figure.data
    assert "var(--" not in str(figure.to_dict()) and TAG not in str(figure.to_dict())


def test_a_result_has_a_figure_or_says_what_to_plot_instead():
    assert {*MAKERS} - {*FIGURES} == {*INSTEAD, core.DrawnNetwork}
    for kind in INSTEAD:
        with pytest.raises(core.InputError, match=f"a {kind.__name__}, which has no figure") as no:
            core.plot(made(kind))
        assert re.search(r"plot core\.(\w+)\(", str(no.value))[1] in core.__all__


@pytest.mark.parametrize("kind", [kind for kind in FIGURES if kind is not np.ndarray])
def test_every_axis_with_numbers_has_a_title(kind):
    for name in {*FIGURES[kind]} - {"network"}:
        figure = core.plot(made(kind), name)
        assert all(axis.title.text for axis in (*figure.select_xaxes(), *figure.select_yaxes()))


def test_a_portrait_gives_its_traces_a_whole_row():
    layout = core.plot(made(core.NetworkRun)).layout
    assert layout.xaxis3.title.text.startswith("time") and layout.xaxis3.domain == (0, 1)
    assert layout.xaxis2.domain[0] - layout.xaxis.domain[1] > 0.1


def test_test_points_and_shades_have_a_key():
    bumps = core.make_dataset("bumps", n=40)
    split = core.Problem(bumps, test_share=0.5)
    for result, name in ((xor(), None), (made(core.Run), "fit"), (split.network([2]), "fit")):
        assert traces(core.plot(result, name))["Test"].showlegend
    assert core.plot(bumps).data[0].marker.showscale
    assert not any(trace.showlegend for trace in core.plot(core.make_dataset("wave", n=20)).data)


def test_a_network_is_labelled_for_what_it_is():
    def labels(result):
        return [trace.text for trace in core.plot(result).data if trace.mode == "markers+text"]

    assert labels(xor().network([2]))[-1] == ("class 1",)
    inputs, hidden, outputs = labels(made(core.Exercise))
    assert inputs[0].startswith("x = ") and outputs[0].startswith("target c = ")
    assert hidden == ("", "", "1")  # no answer is given away
    line = core.Regressor(0, [1], [0], [[2]], "linear")
    assert "straight line" in core.plot(line).layout.title.text


def test_a_bootstrap_calls_its_weights_bics_only_if_they_are():
    drawn = made(core.Bootstrap)
    assert traces(core.plot(drawn))["BIC weight"].y == pytest.approx(drawn.selection.weights)
    assert core.plot(drawn).data[1].y == pytest.approx(drawn.law)
    other = replace(drawn, selection=drawn.selection.rescored("AIC"))
    assert "BIC weight" not in traces(core.plot(other))


def test_the_palette_is_the_light_theme():
    light = (ROOT / "ui/kit/theme.css").read_text(encoding="utf-8").split("}")[0]
    theme = dict(re.findall(r"--([\w-]+): (?:var\(--)?([#\w-]+)", light))
    assert {name: theme.get(theme[name], theme[name]) for name in PALETTE} == PALETTE


def test_figures_hold_the_results_numbers():
    sample, run, sweep = made(core.Sample), made(core.Run), made(core.GainSweep)
    density, _ = np.histogram(sample.x, 25, (0, 1), density=True)
    assert core.plot(sample).data[0].y[:-1] == pytest.approx(density)
    assert core.plot(run).data[0].y == pytest.approx(run.errors)
    assert traces(core.plot(sweep))["this network"].y == pytest.approx(sweep.exponents[::-1])
    assert core.plot(sweep, "bifurcations").data[0].x == pytest.approx(sweep.gains[::-1])
    phases = core.plot(made(core.PhaseDiagram)).data[0]
    assert (list(phases.x), list(phases.z[0])) == ([1, 2, 8], [0, 0, 1])


def test_frames_hold_the_results_numbers():
    step = made(core.Step)
    row = step.to_frame().set_index(["layer", "cell", "source"]).loc[1, 3, 2]
    layers = step.mlp.weights, step.gradients, step.updated.weights
    assert row.tolist() == [each[0][2, 1] for each in layers]
    point = made(core.PhaseDiagram).to_frame().set_index(["g", "theta_bar"]).loc[2, 0.5]
    exact = core.long_run(replace(NET, g=2, theta_bar=0.5))
    assert point["radius"] == pytest.approx(exact.radius, abs=0.01)


def test_theory_and_simulation_never_stand_for_each_other():
    assert "simulation" not in traces(core.plot(made(core.MeanField)))
    drawn = made(core.DrawnNetwork)
    own = core.DrawnNetwork.from_weights(drawn.weights)
    for net, has_theory in ((drawn, True), (own, False), (replace(drawn, thresholds=0), False)):
        run = core.run_network(net, 200)
        figures = [core.plot(run, name) for name in ("spectrum", "distance", "autocorrelation")]
        for figure in (*figures, core.plot(core.sweep_gains(net, [1, 2], 200))):
            assert (PALETTE["theory"] in [trace.line.color for trace in figure.data]) == has_theory


def test_results_at_their_edges_are_drawn():
    constant = core.Regressor(1, [], [], np.empty((0, 2)))
    batch = core.backprop_step(core.MLP.random((1, 1)), [0, 1], [0, 1])
    still = core.simulate(core.RandomNetwork(g=0), networks=2)
    start = core.simulate(NET, t_m=0, networks=20)
    one_gain = core.sweep_gains(NET, [0], 200)
    drawn = made(core.DrawnNetwork)
    for result in (drawn, constant, batch, still, start, core.mean_field(NET, 0), one_gain):
        assert core.plot(result).data and repr(result)


def test_an_array_needs_the_name_of_its_figure():
    distances = core.separation(NET, 10)
    assert core.plot(distances, "distance").data[0].y == pytest.approx(distances)
    with pytest.raises(core.InputError, match="distance, autocorrelation"):
        core.plot(distances)
    with pytest.raises(core.InputError, match=r"Selection.*not str"):
        core.plot("scores")


@pytest.mark.parametrize(
    ("work", "shown"),
    [
        (lambda **o: core.simulate(NET, networks=20, **o), "1/1"),
        (lambda **o: core.sweep_gains(NET, [1, 2, 3], 200, **o), "3/3"),
        (lambda **o: core.lyapunov_spectrum(NET, steps=200, **o), "200/200"),
        (lambda **o: core.train(xor().network([2]), *xor().train, epochs=7, **o), "7/7"),
        (lambda **o: core.consistency_study(TEACHER, sizes=[30], replicates=2, **o), "2/2"),
        (lambda **o: core.select_hidden_units(*core.draw_sample(TEACHER, 30), **o), "steps"),
        (lambda **o: core.analyse(tagged_table(), max_units=1, **o), "steps"),
    ],
)
def test_progress_is_shown_on_request_and_changes_nothing(work, shown, capsys):
    quiet = work().to_frame()
    assert capsys.readouterr().err == ""
    assert work(progress=True).to_frame().equals(quiet)
    assert shown in capsys.readouterr().err
