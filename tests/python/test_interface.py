"""Signatures, help and names."""

import doctest
import inspect
import pydoc
import subprocess
import sys

import pytest

import core
from tests.harness import ROOT

NET = core.RandomNetwork(n_neurons=10)
PUBLIC = {name: getattr(core, name) for name in [*core.__all__, "BICRegressor"]}


def has_examples(thing):
    return callable(thing) and ">>>" in inspect.getsource(thing)


@pytest.mark.parametrize("name", [name for name in PUBLIC if has_examples(PUBLIC[name])])
def test_the_examples_in_help_are_right(name):
    names = vars(inspect.getmodule(PUBLIC[name])) | {"core": core}
    results = [
        doctest.DocTestRunner().run(test)
        for test in doctest.DocTestFinder().find(PUBLIC[name], globs=names)
    ]
    assert sum(each.attempted for each in results) and not any(each.failed for each in results)


def test_help_spells_out_no_array_type():
    texts = {name: pydoc.render_doc(each) for name, each in PUBLIC.items() if callable(each)}
    assert [name for name, text in texts.items() if "numpy._typing" in text] == []


def test_all_lists_every_public_name():
    public = [n for n, value in vars(core).items() if n[0] != "_" and not inspect.ismodule(value)]
    assert sorted(core.__all__) == sorted(public)


@pytest.mark.parametrize(
    "call",
    [
        lambda: core.lyapunov_exponent(NET, 5000),
        lambda: core.stability_loss(NET, 5000),
        lambda: core.separation(NET, 100, 1),
        lambda: core.mean_field_separation(NET, 100, 1),
        lambda: core.mean_field_gap(NET, 20, 100, True),
        lambda: core.settling(NET, 20, 100, True),
        lambda: core.backprop_step(core.MLP.random((1, 1)), 0, 1, 0.5, 300),
        lambda: core.held_out_errors(range(20), range(20), 1),
    ],
)
def test_a_place_that_means_something_else_in_a_sibling_takes_no_argument(call):
    with pytest.raises(TypeError, match="positional"):
        call()


def test_a_seed_is_not_taken_for_pooled():
    with pytest.raises(core.InputError, match="pooled"):
        core.simulate(NET, 20, 100, 1)


@pytest.mark.parametrize(("typed", "name"), [("bic", "BIC"), ("Hannan-Quinn", "Hannan–Quinn")])
def test_a_penalty_is_named_as_one_types_it(typed, name):
    teacher, penalty = core.TEACHERS["one-step"], core.PENALTIES[name]
    choice = core.select_hidden_units(*core.draw_sample(teacher, 40), max_units=2, penalty=typed)
    assert (choice.penalties == choice.rescored(penalty).penalties).all()
    assert core.check_penalty(typed) == core.check_penalty(penalty)
    study = core.consistency_study(teacher, sizes=[30], replicates=1, criteria={"own": typed})
    assert study.described_table()["c"].item() == penalty.c


@pytest.mark.slow
def test_importing_core_loads_no_optional_library_and_names_the_missing_extra():
    code = (
        "import sys; from core import *; import core;"
        "print({'plotly', 'sklearn', 'tqdm', 'core.plots'} & {*sys.modules});"
        "sys.modules['sklearn'] = None; core.BICRegressor"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "set()\n"
    assert "ImportError: BICRegressor needs scikit-learn" in done.stderr


def test_the_citation_and_the_changelog_are_for_this_version():
    assert f"\nversion: {core.__version__}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
    assert f"## {core.__version__}\n" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
