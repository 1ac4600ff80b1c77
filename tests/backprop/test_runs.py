"""What /training computes, without a browser."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import core
from core.backprop.datasets import DATASETS
from core.plots.training import curves
from core.plots.training.network import network_values
from tests.harness import run_sample
from tests.strict import to_json
from ui.compute.task import Answer, Private, identify
from ui.kit.session import Session
from ui.labs.backprop.settings import SETTINGS as STEPPER
from ui.labs.backprop.settings import walk_of
from ui.labs.training import loading, panels
from ui.labs.training.settings import SETTINGS, notes_rule, with_cells, with_layers
from ui.site.own_table import OwnTable, choose


@pytest.fixture(autouse=True)
def own_session(monkeypatch):
    monkeypatch.setattr("streamlit.session_state", {"session": Session()})


def values_of(**link):
    values, notices = SETTINGS.read_link({name: str(value) for name, value in link.items()})
    assert not notices
    return values


def setup_of(table=None, **link):
    choose(table)
    return loading.training_of(values_of(**link))


def run(training):
    whole = panels.Run(Answer("", [part for part in training.run() if part], done=True))
    return whole.scene, whole.snapshots, whole.diverged


def shown(scene, snapshots):
    """All that is sent to the browser."""
    views = panels.views(scene, snapshots, -1, 10, values_of(show_test=True, cell="0,1"))
    views += [*panels.frame(scene, snapshots[-1], 0, (0, 1)).views.values()]
    views.append(curves.results_table(scene, snapshots[-1]))
    return to_json([view.describe() for view in views])


def saved(mlp):
    return core.load_network(core.network_to_json(mlp).encode())


def own_table(inputs, task, rows=500, names="abcdefgh"):
    z = np.random.default_rng(0).uniform(-1, 1, (rows, inputs))
    table = pd.DataFrame(z * np.geomspace(1e3, 1e-6, inputs) + np.geomspace(1e9, 1, inputs))
    table.columns = [names[i] if i < len(names) else f"x{i}" for i in range(inputs)]
    y = z[:, 0] - z[:, -1] ** 2
    table["y"] = 1e6 + 50 * y if task == "regression" else pd.qcut(y, 3, list("uvw")).astype(str)
    return OwnTable("table.csv", table, f"key {names}", "", table)


@pytest.mark.parametrize(
    ("dataset", "names"),
    [("circle", ["class = 0", "class = 1"]), ("iris", ["setosa", "versicolor", "virginica"])],
)
def test_the_legend_says_what_a_numbered_class_is(dataset, names):
    scene, snapshots, _ = run(setup_of(dataset=dataset, epochs=1))
    chart = panels.views(scene, snapshots, 0, 1, values_of())[0]
    assert [trace["name"] for trace in chart.data[1:]] == names


@pytest.mark.parametrize("dataset", DATASETS)
def test_every_data_set_is_learnt_with_the_settings_it_comes_with(dataset):
    _, snapshots, diverged = run(setup_of(dataset=dataset, every=500))
    first, last = snapshots[0], snapshots[-1]
    assert (last.epoch, diverged) == (1000, "")
    assert last.scores[1] > 0.9
    assert last.errors[0] < first.errors[0] / 4


@pytest.mark.parametrize(
    "link",
    [
        {"dataset": "spiral", "activation": "linear", "rate": 10, "batch_size": 1},
        {"weight_decay": 10, "rate": 0.3},
        {"weight_decay": 10, "rate": 0.2005},
        {"dataset": "bumps", "activation": "relu", "rate": 10, "momentum": 0.99},
    ],
)
def test_divergence_stops_with_the_reason_and_never_shows_nan(link):
    scene, snapshots, diverged = run(setup_of(**link))
    assert f"weights of epoch {snapshots[-1].epoch} are kept" in diverged
    assert np.isfinite(curves.history(scene, snapshots)).all(axis=None)
    assert np.isfinite(snapshots[-1].outputs).all()
    assert not re.search(r"[ >\"](nan|inf)[ <\"]", shown(scene, snapshots))


def test_weight_decay_that_wipes_out_the_weights_is_pointed_out():
    scene, snapshots, diverged = run(setup_of(weight_decay=10, epochs=20))
    assert not diverged
    assert "shrunk to nearly 0" in shown(scene, snapshots)


@pytest.mark.parametrize(
    "link",
    [
        {"hidden": ",".join(["4"] * 40)},
        {"hidden": "17"},
        {"hidden": "-4"},
        {"noise": "2000"},
        {"n": "1e9"},
        {"epochs": "1e9"},
        {"batch_size": "0"},
        {"test_share": "1"},
        {"rate": "nan"},
    ],
)
def test_a_link_cannot_get_past_the_limits(link):
    values, notices = SETTINGS.read_link(link)
    assert len(notices) == 1
    assert values == SETTINGS.read_link({})[0]


def test_nor_can_the_buttons_or_the_largest_settings_together():
    largest = values_of(hidden="16,16,16,16,16,16")
    assert with_layers(largest, 1)["hidden"] == largest["hidden"]
    assert with_cells(largest, 1, 1) == with_cells(largest, 7, -1) == {}
    assert with_cells(values_of(hidden="1,2"), 1, -1) == {}
    assert with_layers(values_of(hidden=""), -1)["hidden"] == ()
    link = {"hidden": "16,16,16,16,16,16", "n": 5000, "epochs": 20_000, "every": 1}
    assert setup_of(**link, batch_size=1, test_share=0).frame_epochs()[-1] < 600
    assert len(setup_of(**link | {"n": 10}).frame_epochs()) < 220


def test_the_same_link_gives_the_same_run_however_it_is_framed():
    link = {"dataset": "moons", "momentum": 0.9, "seed": 3}
    scene, whole, _ = run(setup_of(**link, epochs=40))
    assert shown(*run(setup_of(**link, epochs=40))[:2]) == shown(scene, whole)
    assert run(setup_of(**link, every=1).sketch(40, None))[1][-1].errors == whole[-1].errors
    assert run(setup_of(**link, epochs=40, every=7))[1][-1].errors == whole[-1].errors
    assert run(setup_of(**link | {"seed": 4}, epochs=40))[1][-1].errors != whole[-1].errors
    looked_at = setup_of(show_test=True, sharp=True, epoch=30, cell="1,1")
    assert identify(looked_at) == identify(setup_of()) != identify(setup_of(seed=1))


def test_the_surface_and_the_tiles_are_the_networks_outputs():
    scene, snapshots, _ = run(setup_of(dataset="bumps", epochs=10))
    last, (across, up) = snapshots[-1], scene.limits
    corners = last.mlp.in_data_units().predict([[across[1], up[0]], [across[0], up[1]]])[:, 0]
    np.testing.assert_allclose(last.outputs.reshape(40, 40)[[0, -1], [-1, 0]], corners)
    x1, x2 = last.tiles[:2].reshape(2, 20, 20).astype(int)
    assert x1[10, -1] > x1[10, 0]  # x₁ grows to the right
    assert x2[-1, 10] > x2[0, 10]  # x₂ grows upwards, and the bottom row comes first
    enlarged = network_values(scene, last, (1, 2))["enlarged"]
    w = last.mlp.in_data_units().weights[0][1]
    assert enlarged[-1] == round(127 + 127 * np.tanh(w @ [across[1], up[1], 1]))


def test_the_numbers_of_a_snapshot_are_those_of_a_traced_step():
    setup = setup_of(dataset="iris", epochs=7, test_share=0.2)
    (scene, snapshots, _), problem = run(setup), setup.problem()
    last = snapshots[-1]
    step = core.backprop_step(last.mlp, *problem.train, loss="cross_entropy")
    assert last.gradient_sizes == pytest.approx([np.sqrt(np.mean(g**2)) for g in step.gradients])
    low, high = binomtest(round(30 * last.scores[1]), 30).proportion_ci()
    assert f"between {low:.3f} and {high:.3f}" in curves.results_table(scene, last).note


def test_a_gradient_of_zero_is_not_drawn_as_a_small_one():
    _, snapshots, _ = run(setup_of(activation="relu", rate=10, epochs=20))
    assert snapshots[-1].gradient_sizes[0] == 0
    chart = curves.gradient_chart(snapshots, 20, 100)
    assert np.isnan(chart.data[0]["y"][-1])
    assert "stopped learning" in chart.note


@pytest.mark.parametrize("dataset", ["xor", "circle", "moons", "iris", "wave", "bumps"])
def test_the_rule_of_the_notes_learns(dataset):
    assert run(setup_of(dataset=dataset, every=500, **notes_rule(dataset)))[1][-1].scores[1] > 0.85


def test_the_examples_show_what_their_names_say():
    def last_and_all(**link):
        snapshots = run(setup_of(**link, every=50))[1]
        return snapshots[-1], snapshots

    assert last_and_all(hidden="", features="squares")[0].scores[1] > 0.97
    last, snapshots = last_and_all(n=100, noise=0.4, hidden="16,16", rate=0.1)
    assert last.scores[0] > last.scores[1] + 0.05
    assert last.errors[1] > 2 * min(each.errors[1] for each in snapshots)
    last = last_and_all(activation="logistic", hidden="4,4,4,4,4,4")[0]
    assert last.scores[1] < 0.6
    assert last.gradient_sizes[0] < last.gradient_sizes[-1] / 100


def test_a_cell_or_a_layer_more_keeps_the_other_first_weights_and_the_link_says_so():
    def first_weights(values):
        again = SETTINGS.read_link(SETTINGS.write_link(values))[0]
        training = loading.training_of(again)
        return training.first_network(training.problem()).weights

    values = values_of(hidden="4,4,2")
    wider = values | with_cells(values, 2, 1)
    assert wider["hidden"] == (4, 5, 2)
    old, new = first_weights(values), first_weights(wider)
    kept = [new[0], new[1][:4], np.delete(new[2], 4, axis=1), new[3]]
    assert all(map(np.array_equal, old, kept))
    assert all(map(np.array_equal, new[:3], first_weights(wider | with_layers(wider, 1))))


@pytest.mark.parametrize("is_folded", [False, True])
@pytest.mark.parametrize(
    "link",
    [
        {"dataset": "spiral", "n": 200, "noise": 0.1, "seed": 4},
        {"dataset": "iris", "features": "sines"},
    ],
)
def test_loading_brings_up_the_data_and_gives_the_same_outputs(link, is_folded):
    last = run(setup_of(**link, epochs=20, test_share=0.3))[1][-1]
    values = values_of()
    values |= loading.load(saved(last.mlp.in_data_units() if is_folded else last.mlp), values)
    first = run(replace(loading.training_of(values), epochs=0))[1][0]
    assert first.errors == pytest.approx(last.errors, rel=1e-12)
    assert first.scores == last.scores
    assert loading.training_of(values | with_cells(values, 1, 1) | {"noise": 0.3}).loaded
    assert not loading.training_of(values | {"dataset": "xor"}).loaded


def test_a_tables_network_goes_by_name_and_never_onto_another_table():
    mine, other = own_table(2, "regression"), own_table(2, "regression", names="pq")
    last = run(setup_of(mine, dataset="own", epochs=5))[1][-1]
    network, values = saved(last.mlp.in_data_units()), values_of()
    for table, reason in [(None, "columns a, b, y. Bring"), (other, "no column 'a', 'b'")]:
        choose(table)
        with pytest.raises(core.InputError, match=reason):
            loading.load(network, values)
        assert loading.loaded().network is None
    swapped = mine.table[["b", "y", "a"]]
    choose(OwnTable("swapped.csv", swapped, "swapped", "", swapped))
    values |= loading.load(network, values)
    first = run(replace(loading.training_of(values), epochs=0))[1][0]
    assert first.errors == pytest.approx(last.errors, rel=1e-6)
    assert loading.what_is_private(values) == "your table and a loaded network"
    choose(other)
    assert loading.training_of(values).loaded is None


def test_a_network_that_only_names_its_inputs_gets_its_extra_ones():
    last = run(setup_of(dataset="xor", features="product", epochs=5))[1][-1]
    old, values = replace(last.mlp.in_data_units(), preparation=None), values_of(dataset="xor")
    values |= loading.load(old, values)
    first = run(replace(loading.training_of(values), epochs=0))[1][0]
    assert first.errors == pytest.approx(last.errors)


@pytest.mark.parametrize("dataset", ["circle", "wave"])
def test_the_stepper_takes_the_very_steps_that_online_training_takes_next(dataset):
    setup = setup_of(dataset=dataset, batch_size=1, epochs=3, n=20)  # ten steps make an epoch
    snapshots = run(setup)[1]
    link = STEPPER.as_query(panels.stepper_values(setup, snapshots[2]))
    steps = walk_of(STEPPER.read_link(link)[0]).outline().steps[:10]
    assert all(map(np.array_equal, steps[-1].updated.weights, snapshots[3].mlp.weights))


@pytest.mark.parametrize(
    "link",
    [
        {"dataset": "iris", "features": "squares,sines", "momentum": 0.5, "loss": "squared"},
        {"dataset": "wave", "activation": "logistic", "steepness": 3, "test_share": 0},
        {"dataset": "xor", "hidden": "", "features": "product", "weight_decay": 0.01, "seed": 9},
        {"hidden": "5,1", "drawn": "4,2", "seed": 2},
    ],
)
def test_the_python_sample_prints_the_numbers_shown(link):
    setup = setup_of(**link, epochs=17)
    scene, snapshots, _ = run(setup)
    last = snapshots[-1]
    printed = run_sample(f"import core\n{setup.code(17, bool(scene.classes))}")["printed"]
    pairs = zip(last.errors, last.scores, strict=True)
    assert printed == "".join(f"{error} {score}\n" for error, score in pairs if error)


@pytest.mark.parametrize("task", ["regression", "classes"])
@pytest.mark.parametrize("inputs", [1, 2, 5])
def test_an_own_table_is_learnt_and_its_network_takes_raw_rows(inputs, task):
    table = own_table(inputs, task)
    setup = setup_of(table, dataset="own", every=500)
    scene, snapshots, _ = run(setup)
    last, problem = snapshots[-1], setup.problem()
    assert identify(setup)[1] is table.private
    assert last.scores[1] > 0.85
    assert shown(scene, snapshots)

    loaded = saved(last.mlp.in_data_units())
    raw = table.examples[table.inputs]
    np.testing.assert_array_equal(loaded.predict(raw), last.mlp.in_data_units().predict(raw))
    standard = last.mlp.predict(problem.encode(raw.to_numpy()))
    expected = problem.target_centre + problem.target_scale * standard
    np.testing.assert_allclose(loaded.predict(raw), expected, rtol=0, atol=1e-6)
    again = run(replace(setup, loaded=Private(loaded), epochs=1))[1][0]
    assert again.errors == pytest.approx(last.errors, rel=1e-6)


def test_the_widest_table_can_be_trained_on_and_inspected():
    setup = setup_of(own_table(64, "classes"), dataset="own", hidden="16,16,16,16,16,16", epochs=1)
    last = run(setup)[1][-1]
    values, notices = STEPPER.read_link(STEPPER.as_query(panels.stepper_values(setup, last)))
    assert (values["shape"], notices) == (last.mlp.shape, [])


@pytest.mark.parametrize(
    ("table", "link", "reason"),
    [
        (None, {}, "Your data"),
        (own_table(65, "regression"), {}, "input columns, .* to 64"),
        (own_table(12, "regression"), {"features": "product"}, "extra ones included"),
        (own_table(2, "regression"), {"task": "classes"}, "number of classes"),
        (own_table(2, "classes"), {"task": "regression"}, "real numbers"),
    ],
)
def test_a_table_that_cannot_be_trained_on_is_refused(table, link, reason):
    with pytest.raises(core.InputError, match=reason):
        run(setup_of(table, dataset="own", **link))


def test_column_names_stay_text():
    table = own_table(2, "regression", names=["<b>x</b>", '"><i>'])
    scene, snapshots, _ = run(setup_of(table, dataset="own", epochs=1))
    assert "&lt;b&gt;x" in shown(scene, snapshots)
    fit, network, *_ = panels.views(scene, snapshots, 0, 1, values_of(cell="0,1"))
    assert not re.search("<b>|<i>", to_json(fit.describe()) + network.markup)
