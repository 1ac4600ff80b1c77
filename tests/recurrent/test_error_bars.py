import numpy as np
import pytest

import core
from benchmarks.error_bars import misses_and_errors
from core.recurrent.published import PRINTED


def pooled(networks=300, seed=0, **parameters):
    return core.simulate(core.RandomNetwork(**parameters), 20, networks, pooled=True, seed=seed)


def test_a_kurtosis_that_rare_networks_decide_has_no_error():
    """This sample gives 33, where the truth is near 194."""
    sample = pooled(theta_bar=0.5)
    assert sample.moments().value.notna().all()
    assert sample.moments().std_error.isna().all()
    assert "rare networks" in sample.no_error_reason


def test_more_networks_bring_the_errors_back():
    table = pooled(20_000, theta_bar=0.5, n_neurons=30).moments()
    assert table.std_error.notna().all()


def test_a_sample_whose_networks_have_all_fallen_silent_is_given_away_by_the_last_to_fall():
    """About one network in 3,000 stays active here, and outweighs all the silent ones."""
    sample = pooled(g=8, theta_bar=0.5, sigma_theta=0)
    assert sample.x.max() < 1e-3
    assert core.Sample(sample.net, 20, sample.u).moments().std_error.notna().any()
    assert sample.moments().std_error.isna().all()


def test_the_mean_keeps_its_error_where_only_higher_moments_are_rare():
    errors = np.array([pooled(g=2, theta_bar=1, seed=seed).estimates[1] for seed in range(10)])
    shown = np.isfinite(errors).mean(axis=0)
    assert shown[0] >= 0.5
    assert shown[1:].max() <= 0.3


def test_a_handful_of_networks_give_no_error():
    assert "at least 10 networks" in pooled(3).no_error_reason
    assert pooled(3, g=0).no_error_reason is None


@pytest.mark.slow
def test_the_published_settings_keep_all_their_errors():
    settings = [{"g": g, "theta_bar": theta_bar} for g, theta_bar in PRINTED]
    assert misses_and_errors(settings, 300, pooled=True, samples=20)[1].all()
    assert misses_and_errors(settings, 10_000, pooled=False, samples=1)[1].all()


@pytest.mark.slow
def test_bars_seldom_miss_where_networks_split():
    settings = [
        {"theta_bar": 0.6},
        {"theta_bar": 0.7},
        {"theta_bar": 0.7, "sigma_theta": 0},
        {"theta_bar": 0.75, "sigma_j": 0.5, "j_bar": 2},
        {"theta_bar": 1, "sigma_j": 0.5, "j_bar": 2},
    ]
    small = [setting | {"n_neurons": 25, "t_m": 10} for setting in settings]
    misses, shown = misses_and_errors(small, 300, pooled=True, samples=150)
    assert misses.mean(axis=1).max() <= 0.12
    assert np.mean(shown[-1]) > 0.95
