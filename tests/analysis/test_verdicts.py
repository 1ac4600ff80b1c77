"""What `analyse` concludes on tables that mislead BIC, and what it says about them."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.linear_model import LinearRegression

import core
from core.analysis.sample import choose_roles, prepare
from core.analysis.steps import analyse_in_steps


def invented(name):
    return core.read_table(Path(__file__).with_name("tables") / f"{name}.csv")


def remark(found, kind):
    (only,) = [remark for remark in found.remarks if remark.kind == kind]
    return only


def kinds(found):
    return {remark.kind for remark in found.remarks}


def error(found):
    return found.errors.loc[found.name, "rmse"]


def bump(n=200, seed=0):
    x, y = core.draw_sample(core.TEACHERS["bump"], n, seed=seed)
    return pd.DataFrame({"x": x[:, 0], "y": y})


@pytest.mark.slow
def test_skewed_noise_is_no_structure_and_a_logarithm_is_offered():
    table = invented("skewed_noise")
    found = core.analyse(table, max_units=4)
    assert (found.best, found.units) == ("mean", 0)
    assert found.selection.k_hat > 0 and kinds(found) == {"skewed noise"}
    assert found.predict(table) == pytest.approx(table["y"].mean())
    logged = core.analyse(table, max_units=2, **remark(found, "skewed noise").remedy.options)
    assert (logged.best, logged.selection.k_hat) == ("mean", 0)
    assert logged.predict(table) == pytest.approx(np.exp(np.log(table["y"]).mean()))


@pytest.mark.slow
def test_collinear_inputs_and_a_skewed_target_get_nothing_worse_than_the_mean():
    found = core.analyse(invented("collinear_skewed"), max_units=4)
    assert error(found) <= found.errors.loc[["mean", "line"], "rmse"].min()


def test_repeated_rows_are_no_evidence():
    found = core.analyse(invented("repeated_rows"), max_units=3)
    assert (found.best, found.selection.k_hat) == ("mean", 3)
    assert "120 rows repeat" in remark(found, "repeated rows").text


def test_a_row_counter_is_no_input_and_sorting_by_the_target_makes_no_series():
    found = core.analyse(invented("row_counter"), max_units=2)
    assert found.inputs == ["a", "b"]
    assert list(found.left_out.values()) == ["a row counter"]
    assert error(found) == pytest.approx(1.2, abs=0.15)
    assert "correlated rows" not in kinds(found)


def test_a_category_is_an_input():
    found = core.analyse(invented("category"), max_units=2)
    assert found.inputs == ["age", "member"]
    assert error(found) == pytest.approx(1.1, abs=0.15)
    no, yes = found.predict(pd.DataFrame({"member": ["no", "yes"], "age": 40}))
    assert yes - no == pytest.approx(np.diff(found.effects["member"])[0], abs=0.5)


def test_a_code_for_missing_is_not_fitted():
    table = invented("missing_code")
    found = core.analyse(table, max_units=2)
    assert found.selection.n == 190
    low, high = found.predict(pd.DataFrame({"x": [1, 9]}))
    assert high - low == pytest.approx(16, abs=1)
    said = remark(found, "missing code")
    assert "−999" in said.text and "10 cells" in said.text
    assert core.analyse(table, max_units=1, **said.remedy.options).selection.n == 200


def test_few_rows_give_the_least_squares_line():
    table = invented("few_rows")
    found = core.analyse(table)
    assert (found.best, found.units) == ("line", 0)
    x, y = table.iloc[:, :-1], table["y"]
    assert found.predict(table) == pytest.approx(LinearRegression().fit(x, y).predict(x))
    # BIC for d + 1 weights and σ, with the correction for small samples
    rss, n, count = np.sum((y - found.predict(table)) ** 2), 16, 8
    score = -n / 2 * (np.log(2 * np.pi * rss / n) + 1) - np.log(n) / 2 * count * n / (n - count - 1)
    assert found.errors.loc["line", "score"] == pytest.approx(score)


def test_on_gaussian_noise_it_is_bic_with_nothing_to_remark(tmp_path):
    table = bump()
    found = core.analyse(table, "y", max_units=3)
    plain = core.select_hidden_units(table[["x"]], table["y"], 0, 3)
    assert (found.best, found.units, found.remarks) == ("network", 2, [])
    assert found.selection.table.equals(plain.table)
    assert list(found.errors.index) == ["mean", "line", "1 unit", "2 units", "3 units"]
    assert error(found) == pytest.approx(0.4, abs=0.05)
    assert "2 hidden units" in found.headline and "BIC agrees" in found.evidence
    core.save_network(found, path := tmp_path / "network.json")
    assert (core.load_network(path).predict(table[["y", "x"]]) == found.predict(table)).all()
    assert str(pickle.loads(pickle.dumps(found))) == str(found)


def test_a_mistyped_value_is_named_and_leaving_it_out_finds_the_units():
    table = bump().set_axis(range(2, 202))
    table.loc[57, "y"] = 250
    found = core.analyse(table, max_units=3)
    said = remark(found, "wild value")
    assert found.units <= 2 and "“y” is 250 in row 57" in said.text
    assert said.remedy == core.Remedy("Leave out row 57", {"without_rows": (57,)})
    assert core.analyse(table, max_units=3, **said.remedy.options).units == 2


def test_the_verdict_does_not_depend_on_the_units():
    table = bump(100)
    plain, vast = (core.analyse(table * size, max_units=2) for size in (1, 1e90))
    assert vast.units == plain.units == 2
    assert error(vast) == pytest.approx(1e90 * error(plain), rel=0.01)


def test_a_mistyped_input_is_named():
    table = bump()
    table.loc[9, "x"] = 1234
    assert "“x” is 1234 in row 9" in remark(core.analyse(table, max_units=2), "wild value").text


def test_drifting_noise_is_held_out_in_blocks():
    noise = lfilter([1], [1, -0.9], np.random.default_rng(0).normal(size=300))
    table = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=300), "y": noise})
    found = core.analyse(table, max_units=4)
    assert found.units == 0 < found.selection.k_hat
    assert "correlated rows" in kinds(found)


def walk(seed):
    steps = np.random.default_rng(seed).normal(size=100)
    return pd.DataFrame({"t": np.arange(100), "y": steps.cumsum()})


def test_a_random_walk_seldom_gets_units_although_bic_always_gives_it_some():
    found = [core.analyse(walk(seed), max_units=6) for seed in range(24)]
    assert all(each.selection.k_hat for each in found)
    assert sum(each.units > 0 for each in found) <= 4
    for each in (each for each in found if "drift" in kinds(each)):
        assert each.errors["rmse"].min() < error(each) and "correlated rows" in kinds(each)
    assert any("may only follow the drift" in each.evidence for each in found)


def test_a_step_that_no_walk_would_take_keeps_its_unit():
    table = walk(0)
    table["y"] += 30 * np.tanh((table["t"] - 50) / 10)
    assert core.analyse(table, max_units=4).units == 1


def test_held_out_errors_hold_out_the_same_blocks_of_a_walk():
    table = walk(0)
    alone = core.held_out_errors(table["t"], table["y"], max_units=4)["rmse"]
    whole = core.analyse(table, max_units=4).errors["rmse"]
    assert alone["straight line"] == pytest.approx(whole["line"], rel=1e-12)


def test_one_block_unlike_the_rest_does_not_sink_a_useful_line():
    rng = np.random.default_rng(6)
    x, noise = rng.normal(size=200), lfilter([0.1], [1, -0.8], rng.normal(size=200))
    table = pd.DataFrame({"x": x, "crisis": rng.normal(size=200), "y": x + noise})
    table["y"] += 0.2 * table["crisis"]
    table.loc[195:, "crisis"] += 45
    found = core.analyse(table, max_units=1)
    assert found.errors.loc["line", "rmse"] > found.errors.loc["mean", "rmse"]
    assert found.best == "line" and "extrapolation" in kinds(found)


def test_noise_that_grows_with_the_target_is_offered_a_logarithm():
    rng = np.random.default_rng(1)
    x = rng.uniform(0, 3, 300)
    table = pd.DataFrame({"x": x, "y": np.exp(x + rng.normal(0, 0.2, 300))})
    remedies = [remark.remedy for remark in core.analyse(table, max_units=2).remarks]
    assert core.Remedy("Fit the logarithm of the target", {"log_target": True}) in remedies
    logged = core.analyse(table, max_units=2, log_target=True)
    assert (logged.best, kinds(logged)) == ("line", {"logarithm"})
    assert error(logged) == pytest.approx(0.2, abs=0.03)


@pytest.mark.slow
def test_m_grows_while_the_largest_size_wins():
    rng = np.random.default_rng(2)
    x = rng.uniform(0, 8, 600)
    y = sum((-1) ** i * np.tanh(5 * (x - i)) for i in range(1, 8)) + rng.normal(0, 0.1, 600)
    table = pd.DataFrame({"x": x, "y": y})
    assert core.analyse(table).units == 7
    assert remark(core.analyse(table, max_units=4), "largest size").remedy.options == {
        "max_units": 10
    }


@pytest.mark.parametrize(
    ("compute", "decimals", "words"),
    [(lambda t: t.a + 2 * t.c, 0, "a linear one"), (lambda t: t.a * t.c, 2, "a product of powers")],
)
def test_an_exact_function_is_named_with_its_inputs(compute, decimals, words):
    table = pd.DataFrame(np.random.default_rng(3).uniform(5, 50, (60, 3)), columns=list("abc"))
    found = core.analyse(table.assign(total=compute(table).round(decimals)), max_units=1)
    said = remark(found, "exact")
    assert f"“total” is an exact function of “a” and “c” ({words})" in said.text
    assert said.remedy.options == {"inputs": ["b"]}


def test_a_curve_without_noise_is_named_as_exact():
    x = np.linspace(-2, 2, 50)
    assert "exact" in kinds(core.analyse(pd.DataFrame({"x": x, "y": np.tanh(2 * x)}), max_units=2))


def test_a_steep_curve_is_no_line_although_a_few_rows_hold_the_lines_error():
    x = np.linspace(-2, 2, 100)
    y = np.exp(3 * x) + np.random.default_rng(0).normal(size=100)
    assert core.analyse(pd.DataFrame({"x": x, "y": y}), max_units=2).best == "network"


@pytest.mark.parametrize("values", [(1, 2), ("no", "yes")])
def test_a_two_valued_target_is_predicted_within_its_range(values):
    rng = np.random.default_rng(4)
    x = rng.normal(size=120)
    table = pd.DataFrame({"x": x, "y": np.where(x + rng.normal(size=120) > 0, *values[::-1])})
    found = core.analyse(table, "y", max_units=1)
    low, high = found.predict(pd.DataFrame({"x": [-50, 50]})) - (values[0] == 1)
    assert 0 <= low < 0.2 and 0.8 < high <= 1
    assert kinds(found) - {"largest size"} == {"two values"}


def test_equal_rows_of_a_survey_are_not_copies():
    rng = np.random.default_rng(5)
    x = rng.integers(1, 6, 300)
    table = pd.DataFrame({"x": x, "y": np.clip(x + rng.integers(-2, 3, 300), 1, 5)})
    found = core.analyse(table, max_units=1)
    assert found.best != "mean" and "repeated rows" not in kinds(found)


def test_the_steps_say_what_is_done_and_show_bic_early():
    table = bump()
    steps = analyse_in_steps(prepare(table, choose_roles(table, None, None)), max_units=2)
    notes = [note for note in steps if note]
    (early,) = [place for place, note in enumerate(notes) if isinstance(note, core.Selection)]
    assert notes[0].startswith("Fitting") and notes[early + 1].endswith("fold 1 of 5")


@pytest.mark.parametrize("seed", range(12))
def test_any_small_untidy_table_gets_a_verdict_in_words_or_a_reason(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(6, 25))
    columns = {
        "rare": np.arange(n) == 0,
        "kind": rng.choice(["a", "b", None], n),
        "count": rng.poisson(0.4, n),
        "size": rng.normal(size=n) * 10.0 ** rng.integers(-9, 9),
    }
    table = pd.DataFrame(columns)
    try:
        found = core.analyse(table, rng.choice(["rare", "count", "size"]), max_units=2)
    except core.InputError as refusal:
        assert "Too few rows" in str(refusal) or "same value" in str(refusal)
    else:
        assert "nan" not in str(found) and found.units <= found.selection.k_hat
        assert error(found) <= found.errors.loc["mean", "rmse"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "z"}, "no column 'z'"),
        ({"inputs": ["z"]}, "no column 'z'"),
        ({"inputs": "x"}, "list of column names"),
        ({"inputs": []}, "At least one input"),
        ({"target": "same"}, "does not vary"),
        ({"target": "kind"}, "text with 3 classes"),
        ({"without_rows": [500]}, "row 500"),
        ({"without_rows": range(26), "inputs": ["x"]}, "Too few rows"),
        ({"max_units": 0, "inputs": ["x"]}, "max_units must be"),
        ({"inputs": ["vast"]}, "Each value of “vast”"),
        ({"seed": -1, "inputs": ["x"]}, "seed must be"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    table = bump(30).assign(same=1, kind=list("abc") * 10)
    table.insert(0, "vast", table["x"] * 1e150)
    with pytest.raises(core.InputError, match=message):
        core.analyse(table, **arguments)
