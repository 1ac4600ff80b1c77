"""The decorator for inner loops, its cache, and the functions that loops call."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from core import compiled

ROOT = Path(__file__).parents[1]
EDGES = [0, -0.0, 5e-324, 1e-300, 19, 21, 709.7, 709.9, -708, -740, -746, 1e308, np.inf, np.nan]


@compiled.kernel
def exp_and_tanh(x):
    results = np.empty((2, len(x)))
    for i in range(len(x)):
        results[0, i] = compiled.exp(x[i])
    for i in range(len(x)):
        results[1, i] = compiled.tanh(x[i])
    return results


@np.errstate(over="ignore")
def test_exp_and_tanh_are_right_to_rounding_over_all_numbers():
    rng = np.random.default_rng(0)
    x = np.concatenate([EDGES, rng.uniform(0, 3, 50_000), 10 ** rng.uniform(-20, 3, 50_000)])
    x = np.concatenate([x, -x])
    exp, tanh = exp_and_tanh(x)
    np.testing.assert_allclose(exp, np.exp(x), rtol=5e-16, atol=5e-324)
    np.testing.assert_allclose(tanh, np.tanh(x), rtol=7e-16)
    assert np.nanmax(abs(tanh)) == 1


def run_python(code, folder, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"} | variables
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).split()


def write_kernel(path, body, imports=""):
    path.write_text(
        f"from core.compiled import kernel\n{imports}\n@kernel\ndef f(x):\n    return {body}\n"
    )


@pytest.mark.slow
def test_the_cache_is_used_until_a_kernel_or_constant_in_another_file_changes(tmp_path):
    def result_and_hits():
        return run_python("from outer import f; print(f(1), len(f.stats.cache_hits))", tmp_path)

    write_kernel(tmp_path / "outer.py", "inner.f(x)", "import inner")
    write_kernel(tmp_path / "inner.py", "x + STEP", "from constants import STEP")
    (tmp_path / "constants.py").write_text("STEP = 1")
    assert result_and_hits() == ["2", "0"]
    assert result_and_hits() == ["2", "1"]
    (tmp_path / "constants.py").write_text("STEP = 2")
    assert result_and_hits() == ["3", "0"]
    write_kernel(tmp_path / "inner.py", "x - STEP", "from constants import STEP")
    assert result_and_hits() == ["-1", "0"]


@pytest.mark.slow
def test_a_package_that_is_imported_under_two_names_has_a_cache_for_each(tmp_path):
    (folder := tmp_path / "outer" / "inner").mkdir(parents=True)
    pair = "from typing import NamedTuple\nclass Pair(NamedTuple):\n    a: int"
    write_kernel(folder / "lab.py", "x.a", pair)
    code = "from {}.lab import f, Pair; print(f(Pair(3)), len(f.stats.cache_hits))"
    assert run_python(code.format("inner"), folder.parent) == ["3", "0"]
    assert run_python(code.format("outer.inner"), tmp_path) == ["3", "0"]
    assert run_python(code.format("inner"), folder.parent) == ["3", "1"]


def test_a_full_disk_does_not_stop_a_kernel(monkeypatch):
    def refuse(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("numba.core.caching.IndexDataCacheFile.save", refuse)
    assert compiled.kernel(lambda x: x + 1)(1) == 2


@pytest.mark.slow
def test_importing_compiles_nothing_and_the_warm_up_everything():
    code = """
import gc, numba, core
from core.warm_up import compile_kernels
kernels = [it for it in gc.get_objects() if type(it) is numba.core.registry.CPUDispatcher]
count = lambda: sum(len(it.signatures) for it in kernels if it.__module__.startswith("core"))
print(count())
compile_kernels()
warm = count()
problem = core.Problem(core.make_dataset("iris"))
mlp = core.train(problem.network([9, 9]), *problem.train, epochs=2, loss="cross_entropy").mlp
core.Blame(core.backprop_step(mlp, [1, 2, 3, 4], [0, 0, 1]), 0, 0, 0).errors_at([0])
core.backprop.descent.epoch_order(5, 0, 0)
core.select_hidden_units(problem.data.x[:, :2], problem.data.x[:, 2], max_units=2)
core.run_network(core.RandomNetwork(g=8), steps=300)
print(count() - warm)
"""
    assert run_python(code, ROOT) == ["0", "0"]


@pytest.mark.slow
def test_the_cache_is_not_used_on_another_processor(tmp_path):
    write_kernel(tmp_path / "alone.py", "x + 1")
    code = "from alone import f; print(f(1), len(f.stats.cache_hits))"
    run_python(code, tmp_path)
    assert run_python(code, tmp_path, NUMBA_CPU_NAME="generic") == ["2", "0"]


@pytest.mark.slow
def test_kernels_run_where_no_folder_can_be_written(tmp_path):
    write_kernel(tmp_path / "alone.py", "x + 1")
    blocked = tmp_path / "__pycache__"
    blocked.touch()  # a file in the folder's place stops even the superuser
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    code = "from alone import f; print(f(1), f.stats.cache_path)"
    assert run_python(code, tmp_path, **places) == ["2", "None"]
