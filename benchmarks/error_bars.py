"""How often the ensemble's error bars miss the truth, over the range of the sliders.

Each setting is sampled with many seeds, and its truth is the moments of all those samples together.
"""

import itertools

import numpy as np

import core
from benchmarks.report import heading, report
from core.recurrent import moments
from core.recurrent.published import PRINTED

FIRST_SEED = 7000
SAMPLES = 400  # a rate of 8% is then measured to 1.4 points
ROUNDING = 5e-8  # half of the last digit that a page can show


def grid():
    """Gain against threshold, each other slider's ends, where networks split, and random places."""
    thresholds = (-1, -0.5, 0, 0.25, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7, 0.85, 1)
    for g, theta_bar in itertools.product((0.5, 2, 4, 7, 12), thresholds):
        yield {"g": g, "theta_bar": theta_bar}
    ends = {"sigma_j": (0, 2), "sigma_theta": (0, 1), "j_bar": (-4, 4), "n_neurons": (2, 10)}
    for name, values in (ends | {"t_m": (1, 5, 100)}).items():
        for value, theta_bar in itertools.product(values, (0, 0.5, 0.6)):
            yield {name: value, "theta_bar": theta_bar}
    for theta_bar, sigma_theta in itertools.product((0.85, 0.9, 1, 1.1), (0, 0.1)):
        yield {"theta_bar": theta_bar, "sigma_theta": sigma_theta, "sigma_j": 0.5, "j_bar": 2}
    tracks = {"g": (0, 12), "theta_bar": (-1, 1), "sigma_j": (0, 2), "sigma_theta": (0, 0.3)}
    rng = np.random.default_rng(FIRST_SEED)
    for _ in range(40):
        place = {name: round(rng.uniform(*ends), 2) for name, ends in tracks.items()}
        yield place | {"j_bar": round(rng.uniform(-4, 4), 1), "n_neurons": 50}


def misses_and_errors(settings, networks, pooled, samples=SAMPLES):
    """By setting, sample and statistic: whether a bar misses by over two errors, and is shown."""
    values, errors = np.empty((2, len(settings), samples, len(moments.NAMES)))
    centres, powers = {}, np.zeros((len(settings), 4))
    for k, (i, setting) in itertools.product(range(samples), enumerate(settings)):
        law = {name: value for name, value in setting.items() if name != "t_m"}
        net, t_m = core.RandomNetwork(**law), setting.get("t_m", 20)
        sample = core.simulate(net, t_m, networks, pooled, seed=FIRST_SEED + k)
        values[i, k], errors[i, k] = sample.estimates
        d = sample.x.ravel() - centres.setdefault(i, sample.x.mean())
        square = d * d
        powers[i] += [d.mean(), square.mean(), (square * d).mean(), (square * square).mean()]
    truth = statistics(np.array(list(centres.values())), *(powers.T / samples))
    return abs(values - truth[:, None]) > 2 * errors + ROUNDING, np.isfinite(errors)


def statistics(centre, a1, a2, a3, a4):
    """The seven statistics by setting, from the averages of (x − centre)^1…4."""
    m, v = centre + a1, a2 - a1**2
    third, fourth = a3 - 3 * a1 * a2 + 2 * a1**3, a4 - 4 * a1 * a3 + 6 * a1**2 * a2 - 3 * a1**4
    raw = m, v + m**2, third + 3 * m * v + m**3, fourth + 4 * m * third + 6 * m**2 * v + m**4
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.transpose([*raw, v, third / v**1.5, fourth / v**2])


def coverage(title, settings, networks, pooled):
    misses, shown = misses_and_errors(settings, networks, pooled)
    rates = 100 * misses.mean(axis=1)
    setting, statistic = np.unravel_index(rates.argmax(), rates.shape)
    worst = f"{moments.NAMES[statistic]} at {settings[setting]}"
    print(f"{title}: {len(settings)} settings, {SAMPLES} samples of {networks:,} networks each")
    report("  Samples whose bar misses, at worst", rates.max(), "%", at_most=12, detail=worst)
    report("  Bars shown that miss", 100 * misses.sum() / shown.sum(), "%")
    report("  Samples in which any of the seven misses", 100 * misses.any(axis=2).mean(), "%")
    report("  Bars shown", 100 * shown.mean(), "%")


def main():
    heading("Error bars of the ensemble")
    coverage("The sliders' range", list(grid()), 300, pooled=True)
    published = [{"g": g, "theta_bar": theta_bar} for g, theta_bar in PRINTED]
    coverage("The published settings", published, 300, pooled=True)
    small = [{"theta_bar": theta_bar, "n_neurons": 10} for theta_bar in (0, 0.4, 0.6, 0.8, 1)]
    coverage("One neuron read in each", small, 10_000, pooled=False)


if __name__ == "__main__":
    main()
