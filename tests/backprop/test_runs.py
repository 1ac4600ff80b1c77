"""What /training computes, without a browser."""

import base64
import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import core
from core.backprop.datasets import DATASETS
from tests.harness import run_sample
from ui.backprop.training import figures
from ui.backprop.training.job import training_job
from ui.backprop.training.settings import SETTINGS, resized
from ui.backprop.training.setup import Setup
from ui.kit.widget import to_json
from ui.labs.backprop.settings import SETTINGS as STEPPER
from ui.labs.backprop.settings import walk_of
from ui.site.own_table import OwnTable


def setup_of(table=None, **link):
    values, notices = SETTINGS.read_link({name: str(value) for name, value in link.items()})
    assert not notices
    return Setup.of(values, table)


def run(setup, known=()):
    items = list(training_job(setup, known))
    return items[0].scene, [item.snapshot for item in items if item.snapshot], items[-1].diverged


def shown(scene, snapshots):
    """All that is sent to the browser."""
    views = figures.views(scene, snapshots, 10, show_test=True, sharp=False)
    views += [*figures.frame(scene, snapshots[-1], 0).views.values()]
    views.append(figures.results_table(scene, snapshots[-1]))
    return to_json([view.describe() for view in views])


def own_table(inputs, task, rows=500, names="abcdefgh"):
    z = np.random.default_rng(0).uniform(-1, 1, (rows, inputs))
    table = pd.DataFrame(z * np.geomspace(1e3, 1e-6, inputs) + np.geomspace(1e9, 1, inputs))
    table.columns = [names[i] if i < len(names) else f"x{i}" for i in range(inputs)]
    y = z[:, 0] - z[:, -1] ** 2
    table["y"] = 1e6 + 50 * y if task == "regression" else pd.qcut(y, 3, list("uvw")).astype(str)
    return OwnTable("table.csv", table, "key", "")


@pytest.mark.parametrize(
    ("dataset", "names"),
    [("circle", ["class = 0", "class = 1"]), ("iris", ["setosa", "versicolor", "virginica"])],
)
def test_the_legend_says_what_a_numbered_class_is(dataset, names):
    scene, snapshots, _ = run(setup_of(dataset=dataset, epochs=1))
    chart = figures.views(scene, snapshots, 1, show_test=False, sharp=False)[1]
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
    assert np.isfinite(figures.history(scene, snapshots)).all(axis=None)
    assert np.isfinite(snapshots[-1].traces[0]["z"]).all()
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
    largest = (16,) * 6
    assert resized(largest, "more_layers") == resized(largest, "more_units") == largest
    assert (resized((1, 2), "fewer_units"), resized((), "fewer_layers")) == ((1, 1), ())
    link = {"hidden": "16,16,16,16,16,16", "n": 5000, "epochs": 20_000, "every": 1}
    assert setup_of(**link, batch_size=1, test_share=0).frame_epochs()[-1] < 300
    assert len(setup_of(**link | {"n": 10}).frame_epochs()) < 220


def test_the_same_link_gives_the_same_run_however_it_is_framed_or_resumed():
    link = {"dataset": "moons", "momentum": 0.9, "seed": 3}
    scene, whole, _ = run(setup_of(**link, epochs=40))
    _, part, _ = run(setup_of(**link, epochs=23))
    assert shown(*run(setup_of(**link, epochs=40), part)[:2]) == shown(scene, whole)
    assert run(setup_of(**link, epochs=40, every=7))[1][-1].errors == whole[-1].errors
    assert run(setup_of(**link | {"seed": 4}, epochs=40))[1][-1].errors != whole[-1].errors
    assert setup_of(show_test=True, sharp=True).key == setup_of().key != setup_of(seed=1).key


def test_the_surface_and_the_tiles_are_the_networks_outputs():
    scene, snapshots, _ = run(setup_of(dataset="bumps", epochs=10))
    last, (across, up) = snapshots[-1], scene.limits
    corners = last.in_data_units.predict([[across[1], up[0]], [across[0], up[1]]])[:, 0]
    np.testing.assert_allclose(last.traces[0]["z"][[0, -1], [-1, 0]], corners)
    png = base64.b64decode(re.search(r"base64,([^\"]+)", last.diagram)[1])
    x1, x2 = np.split(np.asarray(Image.open(io.BytesIO(png))).astype(int), 2)
    assert x1[10, -1] > x1[10, 0]  # x₁ grows to the right
    assert x2[3, 10] > x2[-4, 10]  # x₂ grows upwards


@pytest.mark.parametrize("dataset", ["circle", "wave"])
def test_the_stepper_takes_the_very_steps_that_online_training_takes_next(dataset):
    setup = setup_of(dataset=dataset, batch_size=1, epochs=3, n=20)  # ten steps make an epoch
    snapshots = run(setup)[1]
    link = STEPPER.as_query(setup.stepper_values(snapshots[2].mlp, 2))
    steps = walk_of(STEPPER.read_link(link)[0]).outline().steps[:10]
    assert all(map(np.array_equal, steps[-1].updated.weights, snapshots[3].mlp.weights))


@pytest.mark.parametrize(
    "link",
    [
        {"dataset": "iris", "features": "squares,sines", "momentum": 0.5, "loss": "squared"},
        {"dataset": "wave", "activation": "logistic", "steepness": 3, "test_share": 0},
        {"dataset": "xor", "hidden": "", "features": "product", "weight_decay": 0.01, "seed": 9},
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
    assert setup.is_private
    assert last.scores[1] > 0.85
    assert shown(scene, snapshots)

    loaded = core.load_network(core.network_to_json(last.in_data_units).encode())
    raw = table.examples[table.inputs]
    np.testing.assert_array_equal(loaded.predict(raw), last.in_data_units.predict(raw))
    standard = last.mlp.predict(problem.encode(raw.to_numpy()))
    expected = problem.target_centre + problem.target_scale * standard
    np.testing.assert_allclose(loaded.predict(raw), expected, rtol=0, atol=1e-6)
    again = run(replace(setup, loaded=loaded, epochs=1))[1][0]
    assert again.errors == pytest.approx(last.errors, rel=1e-6)


def test_the_widest_table_can_be_trained_on_and_inspected():
    setup = setup_of(own_table(64, "classes"), dataset="own", hidden="16,16,16,16,16,16", epochs=1)
    mlp = run(setup)[1][-1].mlp
    values, notices = STEPPER.read_link(STEPPER.as_query(setup.stepper_values(mlp, 1)))
    assert (values["shape"], notices) == (mlp.shape, [])


@pytest.mark.parametrize(
    ("table", "link", "reason"),
    [
        (None, {}, "Your data"),
        (own_table(65, "regression"), {}, "input columns must be .* to 64"),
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
    assert "&lt;b&gt;x" in snapshots[0].diagram
    assert not re.search("<b>|<i>", shown(scene, snapshots))
