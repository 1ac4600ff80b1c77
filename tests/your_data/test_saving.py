"""Saved networks come back identical, and anything else is refused with the reason."""

import io
import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

import core

SAVED = Path(__file__).with_name("saved")
MLP_FILE, REGRESSOR_FILE = SAVED / "mlp_version_1.json", SAVED / "regressor_version_1.json"


def test_version_1_files_keep_opening():
    mlp = core.load_network(MLP_FILE)
    assert mlp.error([0.05, 0.1], [0.01, 0.99]) == pytest.approx(0.298371109, abs=1e-9)  # Mazur
    assert mlp.input_names == ("x₁", "x₂")
    by_hand = 0.2 + 1.5 * math.tanh(3 - 3 - 0.5) - 1.2 * math.tanh(-0.5 + 1)
    assert core.load_network(REGRESSOR_FILE).predict([[-1, 0.5]]) == pytest.approx([by_hand])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    shape=some.lists(some.integers(2, 5), min_size=2, max_size=5),
    activation=some.sampled_from(["logistic", "tanh", "relu", "linear"]),
    output=some.sampled_from(["", "softmax", "linear"]),
    steepness=some.floats(0.1, 10),
    name=some.text(),
)
def test_perceptrons_predict_identically(shape, activation, output, steepness, name):
    mlp = core.MLP.random(shape, activation, output, steepness)
    mlp = replace(mlp, input_names=[name] * shape[0])
    file = io.StringIO()
    core.save_network(mlp, file)
    loaded = core.load_network(io.StringIO(file.getvalue()))
    x = np.random.default_rng(0).normal(size=(20, shape[0]))
    assert np.array_equal(loaded.predict(x), mlp.predict(x))
    assert loaded.input_names == mlp.input_names


def test_selected_networks_predict_identically(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal([1e6, 0], [10, 1e-3], (80, 2))
    y = np.tanh(1000 * x[:, 1]) + rng.normal(0, 0.1, 80)
    choice = core.select_hidden_units(x, y, 0, 2, activation="logistic")
    for network in (choice, *choice.fits.values()):
        core.save_network(network, tmp_path / "network.json")
        assert np.array_equal(
            core.load_network(tmp_path / "network.json").predict(x), network.predict(x)
        )


@pytest.mark.parametrize(
    ("file", "changes", "message"),
    [
        (MLP_FILE, {"format": "keras"}, "not a saved network"),
        (MLP_FILE, {"version": 3}, "version is 3"),
        (MLP_FILE, {"version": True}, "version is True"),
        (MLP_FILE, {"kind": []}, "kind must be"),
        (MLP_FILE, {"activation": "gelu"}, "activation must be"),
        (MLP_FILE, {"bias": 1}, "unknown field “bias”"),
        (MLP_FILE, {"weights": [[[1, "2"]]]}, "weights must be a list"),
        (MLP_FILE, {"weights": [[[1, True]]]}, "weights must be a list"),
        (MLP_FILE, {"weights": [[[1, math.nan]]]}, "finite"),
        (MLP_FILE, {"weights": [[[1, 2, 3], [1, 2]]]}, "equal length"),
        (MLP_FILE, {"weights": [[[1, 2, 3]], [[1, 2, 3]]]}, "layer 2"),
        (MLP_FILE, {"weights": [[[1, 2, 10**400]]]}, "weights must"),
        (REGRESSOR_FILE, {"a": [1]}, "shapes"),
        (REGRESSOR_FILE, {"a": [1, 10**400]}, "a must"),
        (REGRESSOR_FILE, {"d": 3}, "d = 3"),
        (REGRESSOR_FILE, {"beta": math.inf}, "beta must"),
    ],
)
def test_altered_files_are_refused(file, changes, message):
    with pytest.raises(core.InputError, match=message):
        core.load_network(json.dumps(json.loads(file.read_text()) | changes).encode())


@pytest.mark.parametrize("file", sorted(SAVED.iterdir()), ids=lambda file: file.stem)
def test_every_truncation_and_missing_field_is_refused(file):
    text = file.read_bytes().strip()
    content = json.loads(text)
    lacking = [json.dumps({k: v for k, v in content.items() if k != name}) for name in content]
    for damaged in [*(text[:end] for end in range(len(text))), *map(str.encode, lacking)]:
        with pytest.raises(core.InputError):
            core.load_network(damaged)


@pytest.mark.parametrize("content", [b"[" * 10**5, b"\x80\x04\x95", b'{"a": 1, "a": 2}', b"x,y"])
def test_foreign_files_are_refused(content):
    with pytest.raises(core.InputError, match="not JSON"):
        core.load_network(content)
