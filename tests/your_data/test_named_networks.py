"""A network takes columns by name, and gives the same outputs wherever it is loaded."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import core
from core.saving import preparation_from_json, preparation_to_json

SAVED = Path(__file__).with_name("saved")
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "dose": RNG.uniform(0, 4, 80),
        "age": RNG.uniform(20, 60, 80),
        "sex": RNG.choice(["F", "M"], 80),
        "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.permutation(80), unit="D"),
    }
)
TABLE["y"] = 3 + np.tanh(TABLE["dose"] - 2) + (TABLE["sex"] == "M") + RNG.normal(0, 0.05, 80)
X, Y = TABLE[["dose", "age"]], TABLE["y"]


def reloaded(network):
    return core.load_network(core.network_to_json(network).encode())


def trained(problem, **options):
    return core.train(problem.network([5]), *problem.train, rate=0.1, epochs=40, **options).mlp


FITS = {
    "selection": lambda: core.select_hidden_units(X, Y, max_units=1),
    "along": lambda: next(core.select_along(X, Y, [50], max_units=1)),
    "constant": lambda: core.select_hidden_units(X, Y, 0, 0),
    "train": lambda: core.train(core.MLP.random([2, 3, 1], "tanh", "linear"), X, Y, 1e-4, 2).mlp,
    "step": lambda: core.backprop_step(core.MLP.random([2, 1], "linear"), X, Y, 1e-4).updated,
    "problem": lambda: trained(
        core.Problem(core.Dataset.from_table(TABLE, ["dose", "age"], "y"))
    ).in_data_units(),
}


@pytest.mark.parametrize("fit", FITS)
def test_columns_are_matched_by_name_and_arrays_by_position(fit):
    fitted = FITS[fit]()
    by_position = fitted.predict(X.to_numpy())
    for network in (fitted, reloaded(fitted)):
        np.testing.assert_allclose(network.predict(TABLE.iloc[:, ::-1]), by_position, rtol=1e-13)
        np.testing.assert_allclose(network.predict(X.iloc[3, ::-1]), by_position[3], rtol=1e-13)
        np.testing.assert_array_equal(network.predict(pd.DataFrame(X.to_numpy())), by_position)
        with pytest.raises(core.InputError, match="no column 'age'"):
            network.predict(X.rename(columns={"age": "weight"}))
        gaps = network.predict(X.assign(age=X["age"].mask(X.index == 2)))
        assert np.flatnonzero(np.isnan(gaps)).tolist() == [2]


def test_a_network_of_examples_predicts_from_another_raw_table():
    examples = core.table_examples(TABLE, ["day", "sex", "dose"], "y")
    *inputs, target = examples.columns
    choice = core.select_hidden_units(examples[inputs], examples[target], max_units=2)
    mlp = trained(core.Problem(core.Dataset.from_table(examples, inputs, target))).in_data_units()
    later_men = TABLE.query("sex == 'M' and day > '2024-02-01'")  # another origin, one category
    for network in (choice, mlp):
        expected = network.predict(examples.loc[later_men.index, inputs].to_numpy())
        np.testing.assert_allclose(reloaded(network).predict(later_men), expected, rtol=1e-13)


def test_a_logged_target_is_predicted_in_its_own_units():
    coding = core.Coding.of(TABLE, ["dose", "sex"], "y", log_target=True)
    examples = coding.examples(TABLE)
    choice = core.select_hidden_units(examples.iloc[:, :-1], examples["log(y)"], max_units=2)
    coded = reloaded(choice.with_coding(coding))
    np.testing.assert_allclose(coded.predict(TABLE), np.exp(choice.predict(TABLE)))
    mlp = trained(core.Problem(core.Dataset.from_table(examples, ["dose", "sex = M"], "log(y)")))
    for network in (coded, reloaded(mlp)):
        assert np.abs(network.predict(TABLE).ravel() - Y).mean() < 0.2


@pytest.mark.parametrize("name", ["iris", "spiral", "bumps"])
@pytest.mark.parametrize("folded", [False, True])
def test_a_saved_perceptron_brings_back_its_data_and_its_outputs(name, folded):
    problem = core.Problem(core.make_dataset(name, 60, 0.1, 7), ["sines", "product"], 0.3, seed=4)
    mlp = trained(problem)
    loaded = reloaded(mlp.in_data_units() if folded else mlp)
    again = core.Problem.of(loaded)
    np.testing.assert_array_equal(again.test[0], problem.test[0])
    outputs = mlp.predict(problem.test[0])
    np.testing.assert_allclose(again.from_data_units(loaded).predict(again.test[0]), outputs)
    raw = pd.DataFrame(problem.data.x, columns=problem.data.input_names)[problem.is_test]
    np.testing.assert_allclose(
        loaded.predict(raw.iloc[:, ::-1]), problem.target_centre + problem.target_scale * outputs
    )
    assert preparation_from_json(preparation_to_json(mlp.preparation)) == mlp.preparation


def test_another_split_rescales_a_network_without_changing_it():
    data = core.make_dataset("wave", 40)
    mlp, other = trained(core.Problem(data)), core.Problem(data, seed=1)
    x = pd.DataFrame({"x": [-3, 0.5, 4]})
    np.testing.assert_allclose(other.from_data_units(mlp).predict(x), mlp.predict(x))


def test_a_tables_perceptron_takes_only_a_table_with_its_columns():
    examples = core.table_examples(TABLE, ["day", "y"], "sex")
    problem = core.Problem(
        core.Dataset.from_table(examples, examples.columns[:2], "sex", "classes")
    )
    mlp = reloaded(trained(problem))
    for part, same in zip(
        core.Problem.of(mlp, TABLE.iloc[:, ::-1]).test, problem.test, strict=True
    ):
        np.testing.assert_array_equal(part, same)
    assert core.Problem.of(mlp, TABLE.query("sex == 'M'")).train[1].min() == 1
    with pytest.raises(core.InputError, match="columns day, y, sex"):
        core.Problem.of(mlp)
    with pytest.raises(core.InputError, match="no column 'day', 'sex'"):
        core.Problem.of(mlp, TABLE[["dose", "y"]])


@pytest.mark.parametrize(("target", "task"), [("y", "regression"), ("sex", "classes")])
def test_training_goes_on_from_a_raw_table(target, task):
    data = core.Dataset.from_table(TABLE, ["dose", "age"], target, task)
    problem = core.Problem(data, test_share=0)
    on_table = core.train(problem.network([3]), TABLE.iloc[:, ::-1], TABLE[target], epochs=3)
    on_arrays = core.train(problem.network([3]), *problem.train, epochs=3)
    np.testing.assert_allclose(on_table.errors, on_arrays.errors)
    np.testing.assert_allclose(problem.encode(TABLE.iloc[:, ::-1]), problem.train[0])
    score = problem.score(on_arrays.mlp, *problem.train)
    assert problem.score(on_arrays.mlp, TABLE, TABLE[target]) == pytest.approx(score)


def test_a_perceptron_is_refused_where_its_categories_mean_something_else():
    def problem(table):
        examples = core.table_examples(table, ["sex"], "y")
        return core.Problem(core.Dataset.from_table(examples, ["sex = M"], "y"))

    with pytest.raises(core.InputError, match="“sex” has other categories"):
        problem(TABLE.replace({"sex": {"F": "I"}})).from_data_units(problem(TABLE).network([2]))


def test_version_2_files_keep_opening():
    row = pd.DataFrame({"sex": ["M"], "day": ["2024-01-03"], "dose": [0.5]})
    regressor = core.load_network(SAVED / "regressor_version_2.json")
    by_hand = math.exp(0.2 + 1.5 * math.tanh(0.1 + 0.3 * 0.5 - 1 + 0.25 * 2)) - 1
    assert regressor.predict(row) == pytest.approx([by_hand])
    mlp = core.load_network(SAVED / "mlp_version_2.json")
    by_hand = 10 + 4 * (2 * math.tanh(0.5 * (3 - 1) / 2 - (9 - 4) / 8 + 0.1) - 1)
    assert mlp.predict(pd.DataFrame({"x": [3]})).item() == pytest.approx(by_hand)
    assert len(core.Problem.of(mlp).test[0]) == 15


def test_version_1_files_go_by_position_whatever_the_names():
    for kind in ("mlp", "regressor"):
        network = core.load_network(SAVED / f"{kind}_version_1.json")
        swapped = pd.DataFrame([[0.3, 0.9]], columns=["x₂", "x₁"])
        for same in (network, reloaded(network)):
            np.testing.assert_array_equal(same.predict(swapped), network.predict([[0.3, 0.9]]))
        assert "2 inputs by position" in core.describe_network(network)


def test_a_network_is_described():
    assert core.describe_network(core.load_network(SAVED / "regressor_version_2.json")) == (
        "A network of 1 hidden tanh unit. It predicts “growth”, through its logarithm, from the "
        "columns “dose”, “sex” and “day”, matched by name."
    )
    assert core.describe_network(core.load_network(SAVED / "mlp_version_2.json")).startswith(
        "A 2–1–1 perceptron with tanh cells, for the data set “wave” (50 points, noise 0.1, seed 3)"
    )


def test_a_straight_line_is_a_network():
    line = reloaded(core.Regressor(1, [2], [0], [[3, -1]], "linear"))
    assert line.predict([[1, 1]]) == line.canonical().predict([[1, 1]]) == 5
    with pytest.raises(core.InputError, match="coding gives 1 inputs"):
        replace(line, coding=core.Coding.of(TABLE, ["dose"], "y"))


def altered(content, value):
    """`content` with each of its parts in turn replaced by `value`."""
    yield value
    if isinstance(content, dict):
        for name, part in content.items():
            yield from (content | {name: other} for other in altered(part, value))
    elif isinstance(content, list):
        for i, part in enumerate(content):
            yield from ([*content[:i], other, *content[i + 1 :]] for other in altered(part, value))


@pytest.mark.parametrize("kind", ["mlp", "regressor"])
@pytest.mark.parametrize("value", [None, "date", 0, -1.5, math.nan, 10**400, [], {}, ["a"], True])
def test_an_altered_file_is_refused_or_usable(kind, value):
    row = pd.DataFrame({"sex": ["M"], "day": ["2024-01-03"], "dose": [0.5], "x": [1]})
    refused = 0
    for content in altered(json.loads((SAVED / f"{kind}_version_2.json").read_text()), value):
        try:
            network = core.load_network(json.dumps(content).encode())
            assert core.describe_network(network)
            assert len(network.predict(row)) == 1
        except core.InputError:
            refused += 1
    assert refused > 10
