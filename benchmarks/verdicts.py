"""Is `analyse` right where BIC's assumptions fail, and on real tables? And how long does it take?

`python -m benchmarks.verdicts [laws] [coverage] [real] [speed]` runs only the parts named.
"""

import sys
import time

import numpy as np
import pandas as pd
from sklearn import datasets as scikit_learn
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold
from statsmodels import datasets as statsmodels

import core
from benchmarks.report import heading, report
from benchmarks.verdict_samples import LAWS, sample
from core.analysis.sample import choose_roles, prepare
from core.analysis.steps import analyse_in_steps

SEEDS = range(4800, 4896)  # the rules were chosen on seeds below 1,000
COVERAGE_SEEDS = [seed for seed in SEEDS[:48] if seed % 16 < 8]  # n = 100 and 200
STATSMODELS_TARGETS = {
    **{"anes96": "selfLR", "cancer": "cancer", "ccard": "AVGEXP", "committee": "BILLS104"},
    **{"copper": "WORLDCONSUMPTION", "cpunish": "EXECUTIONS", "elnino": "DEC", "engel": "foodexp"},
    **{"fair": "affairs", "grunfeld": "invest", "heart": "survival", "longley": "TOTEMP"},
    **{"macrodata": "unemp", "modechoice": "invc", "nile": "volume", "scotland": "YES"},
    **{"spector": "GRADE", "stackloss": "STACKLOSS", "star98": "NABOVE", "statecrime": "murder"},
    **{"strikes": "duration", "sunspots": "SUNACTIVITY"},
}


def table_of(x, y):
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def laws():
    heading(f"Verdicts on {len(SEEDS)} samples of each law: k⁰ = 0 to 3, n = 100 to 2,000")
    for law in LAWS:
        truth, verdict, bic = np.array([_verdict(law, seed) for seed in SEEDS]).T
        right, bic_right = 100 * np.mean(verdict == truth), 100 * np.mean(bic == truth)
        detail = f"BIC {np.mean(bic > truth):.0%}; k⁰ found in {right:.0f}%, BIC {bic_right:.0f}%"
        over = 100 * np.mean(verdict > truth)
        report(f"{law}: above k⁰", over, "%", at_most=10, detail=detail)
        if law == "Gaussian":
            report("Gaussian: finds k⁰ less often than BIC by", bic_right - right, "pts", at_most=5)


def _verdict(law, seed):
    k, x, y = sample(law, seed)
    found = core.analyse(table_of(x, y), "y")
    return k, found.units, found.selection.k_hat


def coverage():
    heading(
        f"90% prediction intervals, on 1,000 new rows for each of {len(COVERAGE_SEEDS)} samples"
    )
    for law in LAWS[:4]:
        shares = 100 * np.array([_covered(law, seed) for seed in COVERAGE_SEEDS]).mean(axis=0)
        report(f"{law}: from held-out rows", shares[0], "%", at_least=87)
        report(
            f"{law}: from the bootstrap", shares[1], "%", at_least=87 if law == LAWS[0] else None
        )


def _covered(law, seed):
    table = table_of(*sample(law, seed, more_rows=1000)[1:])
    found, new = core.analyse(table[:-1000], "y", max_units=4), table[-1000:]
    intervals = found.interval(new), found.bootstrap(replicates=20).interval(new)
    return [new["y"].between(ends["low"], ends["high"]).mean() for ends in intervals]


def real_tables():
    for name, target in STATSMODELS_TARGETS.items():
        yield name, getattr(statsmodels, name).load_pandas().data, target
    yield "diabetes", scikit_learn.load_diabetes(as_frame=True, scaled=False).frame, "target"
    yield "wine", scikit_learn.load_wine(as_frame=True).frame, "proline"
    yield "linnerud", scikit_learn.load_linnerud(as_frame=True).frame, "Weight"
    for name in "motorcycle", "weight_loss", "iris":
        yield name, core.read_table(core.sample_table(name)), None


def against_plain_models(table, target):
    """The rmse over that of the better of the mean and the line, and the gap in standard errors.

    The whole analysis is repeated without each fifth of the rows, and predicts that fifth.
    """
    squares, verdicts = [], []
    for seen, held in KFold(5, shuffle=True, random_state=SEEDS[0]).split(table):
        found = core.analyse(table.iloc[seen], target)
        x, y = found.sample.x, found.sample.y
        new = found.model.coding.examples(table.iloc[held]).to_numpy(float)
        line = LinearRegression().fit(x, y).predict(new[:, :-1])
        predictions = [found.predict(new[:, :-1]), line, np.full(len(new), y.mean())]
        squares.append((new[:, -1] - predictions) ** 2)
        verdicts.append(found.name)
    own, *plain = np.hstack(squares)
    better = min(plain, key=np.mean)
    gap = own - better
    errors = gap.mean() / (gap.std(ddof=1) / np.sqrt(len(gap)) + 1e-6 * better.mean())
    return np.sqrt(own.mean() / better.mean()), errors, verdicts


def real():
    heading("Real tables: error on new rows, over the better of the mean's and the line's")
    worse = 0
    for name, table, target in real_tables():
        ratio, errors, verdicts = against_plain_models(table, target)
        worse += errors > 2
        detail = f"{errors:+.1f} standard errors; {', '.join(dict.fromkeys(verdicts))}"
        report(f"{name}, {len(table):,} rows", 100 * ratio, "%", detail=detail)
    report("Tables where it is worse by more than two standard errors", worse, "", at_most=0)


def speed():
    heading("Time of `analyse`, and its longest step")
    core.analyse(table_of(*core.draw_sample(core.TEACHERS["bump"], 100)))  # compiles
    for rows, inputs, limit in (20_000, 8, None), (250_000, 19, 120):
        table = table_of(*core.draw_sample(core.random_teacher(3, inputs, SEEDS[0]), rows))
        times = [time.perf_counter()]
        steps = analyse_in_steps(prepare(table, choose_roles(table, None, None)))
        times += [time.perf_counter() for _ in steps]
        times.append(time.perf_counter())
        detail = f"longest step {np.diff(times).max():.2f} s"
        report(f"{rows:,} rows × {inputs} inputs", np.ptp(times), "s", at_most=limit, detail=detail)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("laws", "coverage", "real", "speed"):
        {"laws": laws, "coverage": coverage, "real": real, "speed": speed}[part]()
