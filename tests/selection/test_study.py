import multiprocessing
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import core

TEACHER = core.TEACHERS["bump"]
SMALL = {"sigma": 0.4, "sizes": [30, 300], "replicates": 6, "seed": 5, "max_units": 4}


@pytest.fixture(scope="module")
def small():
    return core.Study.combine(core.study_batches(TEACHER, **SMALL))


@pytest.fixture(scope="module")
def large():
    return core.consistency_study(core.TEACHERS["three-steps"], 0.4, [25, 200, 1600], 60)


def assert_identical(ours, theirs):
    np.testing.assert_array_equal(ours.log_likelihood, theirs.log_likelihood)
    pd.testing.assert_frame_equal(ours.table, theirs.table)


def test_bic_climbs_to_one_while_aic_overfits_and_a_linear_penalty_underfits(large):
    shares = large.shares().set_index(["criterion", "n"])
    bic = shares["at"]["BIC"]
    assert bic[25] < 0.3 < bic[200] < 0.95 < bic[1600]
    assert shares["above"]["AIC", 1600] > 0.15
    assert shares["below"]["linear", 1600] > 0.9
    assert shares["at"]["√n", 200] < bic[200] < shares["at"]["√n", 1600]


def test_shares_count_the_table_with_wilson_intervals(large):
    assert list(large.table) == ["n", "replicate", "criterion", "k_hat"]
    choices = large.table.groupby(["criterion", "n"]).k_hat
    for _, row in large.shares().iterrows():
        errors = np.sign(choices.get_group((row.criterion, row.n)) - 3)
        for name, sign in ("below", -1), ("at", 0), ("above", 1):
            test = stats.binomtest(int((errors == sign).sum()), 60)
            expected = [test.statistic, *test.proportion_ci(method="wilson")]
            found = [row[name], row[f"{name}_low"], row[f"{name}_high"]]
            assert found == pytest.approx(expected, abs=1e-6)


def test_a_replicate_is_one_sample_growing(small):
    x, y = core.draw_sample(TEACHER, 300, 0.4, seed=5, replicate=4)
    table = small.table.set_index(["n", "replicate", "criterion"]).k_hat
    for column, step in enumerate(core.select_along(x, y, [30, 300], 1, 4, 0.4, seed=5)):
        np.testing.assert_array_equal(step.log_likelihood, small.log_likelihood[4, column])
        ratio = 2 * (step.table.log_likelihood[3] - step.table.log_likelihood[2])
        assert small.likelihood_ratios()[4, column] == ratio >= 0
        for name in core.PENALTIES:
            assert table[step.n, 4, name] == step.rescored(name).k_hat


@pytest.mark.parametrize(
    ("teacher", "options"),
    [
        (TEACHER, {}),
        (core.TEACHERS["folds-2d"], {"input_df": 4, "bound": 5, "sizes": [30, 101]}),
        (core.random_teacher(2, 5, activation="logistic"), {"estimate_sigma": True}),
    ],
)
def test_batches_change_nothing(teacher, options):
    whole, *others = (
        core.consistency_study(teacher, **SMALL | options, batch_size=size) for size in (6, 4, 1)
    )
    for other in others:
        assert_identical(other, whole)


def test_a_study_in_steps_pauses_within_each_replicate(small):
    steps = list(core.study_in_steps(TEACHER, **SMALL, batch_size=1))
    assert steps[:10] == [None] * 10
    assert_identical(core.Study.combine(filter(None, steps)), small)


@pytest.mark.slow
def test_threads_and_processes_give_the_same_study(small):
    criteria = {**core.PENALTIES, "unpicklable": lambda n, k: k}
    spawn = multiprocessing.get_context("spawn")
    for executor in ThreadPoolExecutor(3), ProcessPoolExecutor(2, spawn):
        with executor:
            study = core.consistency_study(TEACHER, **SMALL, executor=executor, criteria=criteria)
        assert_identical(study, small.rescored(criteria))


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_study(small):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    local["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, **local) as cluster, cluster.get_client() as client:
        study = core.consistency_study(TEACHER, **SMALL, executor=client.get_executor())
    assert_identical(study, small)


def test_closing_the_generator_cancels_the_batches_not_yet_started():
    futures, gate = [], threading.Event()

    class Gated(ThreadPoolExecutor):
        def submit(self, work, batch):
            futures.append(super().submit(lambda: (0 in batch or gate.wait(30)) and work(batch)))
            return futures[-1]

    with Gated(1) as executor:
        batches = core.study_batches(TEACHER, **SMALL, executor=executor, batch_size=1)
        assert next(batches).replicates.tolist() == [0]
        batches.close()
        gate.set()
    assert all(future.cancelled() for future in futures[2:]) and len(futures) == 6


def test_the_maximum_below_the_true_size_is_found_in_its_distant_basin():
    """Two large opposite units fit three steps far better than any two of the true ones."""
    study = core.consistency_study(core.TEACHERS["three-steps"], 0.4, [800, 30_000], 20)
    assert (study.likelihood_ratios(2) / 2 / study.sizes).max() < 0.2


def test_a_study_is_rescored_without_refitting(small):
    family = small.rescored({"free": core.Penalty(0), "AIC again": core.Penalty(c=1, alpha=0)})
    choices = family.table.groupby("criterion").k_hat
    assert (choices.get_group("free") == 4).all()
    assert choices.get_group("AIC again").tolist() == small.k_hat("AIC").T.ravel().tolist()


def test_sizes_too_small_for_a_k_never_choose_it():
    study = core.consistency_study(TEACHER, 0.4, [12, 40], 3, estimate_sigma=True)
    assert np.isneginf(study.log_likelihood[:, 0, 2:]).all()
    assert study.k_hat(core.Penalty(0)).tolist() == [[2, 6]] * 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"teacher": core.Regressor(0, [1], [0], [50])}, "outside the bound: its w reaches 50"),
        ({"teacher": core.Regressor(0, [1], [0], [0.01])}, "outside the bound: .* eta is 0.1"),
        ({"bound": 2}, "outside the bound"),
        ({"teacher": "bump"}, "teacher must be a Regressor"),
        ({"sigma": 0}, "sigma must be"),
        ({"sigma": None}, "sigma must be"),
        ({"sizes": [4, 100]}, "Too few rows"),
        ({"sizes": []}, "sizes"),
        ({"replicates": 0}, "replicates must be"),
        ({"input_df": 2}, "input_df must be"),
        ({"criteria": {}}, "criteria must"),
        ({"executor": 4}, "executor must be"),
    ],
)
def test_bad_input_is_refused_before_any_work(arguments, message):
    with pytest.raises(core.InputError, match=message):
        core.study_batches(**{"teacher": TEACHER} | arguments)


def test_only_batches_of_one_study_combine(small, large):
    with pytest.raises(core.InputError, match="same study"):
        core.Study.combine([small, large])
