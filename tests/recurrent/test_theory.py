import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import core


def by_brute_force(net, t_m):
    h = np.linspace(-12, 12, 100_001)
    weights = stats.norm.pdf(h) * (h[1] - h[0])
    m, q = 1 / 2, 1 / 3
    for _ in range(t_m):
        spread = np.sqrt(net.sigma_j**2 * q + net.sigma_theta**2)
        x = (1 + np.tanh(net.g * (net.j_bar * m - net.theta_bar + spread * h))) / 2
        m, q = weights @ x, weights @ x**2
    variance, third, fourth = (weights @ (x - m) ** k for k in (2, 3, 4))
    raw = [weights @ x**k for k in range(1, 5)]
    return [*raw, variance, third / variance**1.5, fourth / variance**2]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    g=st.one_of(st.just(50), st.floats(0.05, 50)),
    theta_bar=st.floats(-0.5, 0.3),
    sigma_j=st.floats(0.7, 3),
    j_bar=st.floats(-0.5, 1),
    t_m=st.integers(1, 12),
)
def test_mean_field_matches_a_fine_grid(g, theta_bar, sigma_j, j_bar, t_m):
    net = core.RandomNetwork(g, theta_bar, sigma_j, j_bar=j_bar)
    np.testing.assert_allclose(
        core.mean_field(net, t_m).moments().value, by_brute_force(net, t_m), atol=1e-6
    )


def test_known_values():
    assert (
        pytest.approx(0.4287, abs=5e-5) == core.mean_field(core.RandomNetwork()).moments().value.M2
    )
    shifted = core.mean_field(core.RandomNetwork(theta_bar=0.2)).moments().value
    assert pytest.approx((0.3670, 0.2871), abs=5e-5) == (shifted.M1, shifted.M2)


def test_large_networks_follow_the_mean_field_law():
    net = core.RandomNetwork(g=3, theta_bar=0.1, j_bar=0.3, n_neurons=20_000)
    sample, law = core.simulate(net, networks=4, pooled=True), core.mean_field(net)
    assert stats.kstest(sample.u.ravel(), law.u_cdf).statistic < 0.01
    assert stats.kstest(sample.x.ravel(), law.x_cdf).statistic < 0.01


@pytest.mark.parametrize("t_m", [50, 100, 1000])
def test_rounding_does_not_tip_an_unstable_balance(t_m):
    """With θ̄ = J̄/2, μ = J̄/2 − θ̄ = 0 at every step, by symmetry."""
    law = core.mean_field(core.RandomNetwork(theta_bar=1, sigma_j=0.5, j_bar=2), t_m)
    assert law.u_mean == 0
    assert law.values[0] == pytest.approx(0.5)
