import numpy as np
import pytest
from scipy import stats

import core
from core.plots import ensemble as plots
from core.recurrent.experiment import Experiment
from core.recurrent.summary import X_EDGES, Summary


def summary_of(t_m=20, networks=300, **parameters):
    return list(Experiment(core.RandomNetwork(**parameters), t_m, networks, True, 0).run())[-1]


@pytest.mark.parametrize("pooled", [True, False])
@pytest.mark.parametrize("parameters", [{}, {"theta_bar": 0.5}, {"theta_bar": -5}, {"sigma_j": 2}])
def test_blocks_add_up_to_the_whole_sample(parameters, pooled):
    experiment = Experiment(core.RandomNetwork(**parameters), 10, 1200, pooled, seed=3)
    *steps, summary = experiment.run()
    sample = experiment.sample()
    assert len(steps) == 2
    np.testing.assert_allclose([summary.values, summary.errors], sample.estimates, 1e-7, 1e-14)
    below = (sample.u.reshape(-1, 1) < summary.u_edges).mean(axis=0)
    np.testing.assert_allclose(summary.u_below, below, atol=1e-12)
    counts, _ = np.histogram(sample.x, X_EDGES)
    np.testing.assert_allclose(np.diff(summary.x_below) * sample.x.size, counts, atol=1e-6)
    np.testing.assert_array_equal(Summary.of(sample).x_below, summary.x_below)


def test_at_time_zero_the_activations_are_uniform_and_there_are_no_potentials():
    net = core.RandomNetwork(theta_bar=0.4)
    sample, later = core.simulate_times(net, [0, 3], networks=200, pooled=True)
    assert stats.kstest(sample.x.ravel(), "uniform").pvalue > 0.01
    assert np.isnan(sample.u).all()
    np.testing.assert_array_equal(core.simulate(net, 0, 200, pooled=True).x, sample.x)
    np.testing.assert_array_equal(core.simulate(net, 3, 200, pooled=True).x, later.x)
    expected = [1 / 2, 1 / 3, 1 / 4, 1 / 5, 1 / 12, 0, 1.8]
    np.testing.assert_allclose(core.mean_field(net, 0).moments().value, expected)
    assert plots.moment_table(summary_of(t_m=0)).note == ""


def test_the_networks_offered_are_never_refused():
    for n_neurons in (2, 100, 3000):
        experiment = Experiment(core.RandomNetwork(n_neurons=n_neurons), 20, 300, True, 0)
        for _ in range(4):
            experiment = Experiment(experiment.net, 20, experiment.more_networks(), True, 0)
            experiment.check_size()
        assert experiment.networks > 3000


def test_the_table_has_one_format_and_says_why_its_columns_differ():
    usual = plots.moment_table(summary_of())
    cells = [cell for row in usual.describe()["rows"] for cell in row[1:]]
    assert {len(number.split(".")[1]) for cell in cells for number in cell.split(" ± ")} == {4}
    assert usual.note == ""
    split = plots.moment_table(summary_of(theta_bar=1, sigma_j=0.5, j_bar=2))
    assert "differ by more than chance" in split.note


def test_a_sweep_draws_a_point_with_no_error_hollow():
    found = [summary_of(theta_bar=theta_bar) for theta_bar in (0, 0.5)]
    chart = plots.shape_against("theta_bar", (0, 0.5), found, 0)
    kurtosis = chart.data[-1]
    assert list(kurtosis["marker"]["symbol"]) == ["circle", "circle-open"]
    assert list(np.isnan(kurtosis["error_y"]["array"])) == [False, True]
    assert chart.note == "Points off the axis: 1."
