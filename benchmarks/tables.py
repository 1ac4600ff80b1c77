"""Reading users' tables, and the way from an upload to k̂. Run: python -m benchmarks.tables"""

import io
import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa

import core
from benchmarks.report import heading, report, seconds

ROWS = 100_000


def measurements(rows, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 5))
    y = np.tanh(2 * x[:, 0] - x[:, 1]) - np.tanh(x[:, 2] + 1) + rng.normal(0, 0.3, rows)
    return pd.DataFrame(np.column_stack([x, y]), columns=[*"abcde", "y"])


def clean_tables():
    rng, numbers = np.random.default_rng(1), measurements(ROWS)
    short = numbers.round(4)
    return {
        "six columns of numbers": short,
        "the same with every digit": numbers,
        "two columns": short[["a", "y"]],
        "small whole numbers": (10 * numbers).round().abs().astype(int),
        "gaps, categories and dates": short.mask(rng.random(short.shape) < 0.01).assign(
            town=rng.choice(["Nîmes", "Sète", "Orléans"], ROWS),
            day=pd.date_range("2020-01-01", periods=ROWS, freq="h"),
        ),
    }


def compare_reading(what, content, at_most=None, **dialect):
    pairs = [
        (
            seconds(lambda _: core.read_table(content), 1),
            seconds(lambda _: pd.read_csv(io.BytesIO(content), **dialect), 1),
        )
        for _ in range(7)  # in turn, so that both meet the same load
    ]
    ours, theirs = np.median(pairs, axis=0)
    detail = f"{1000 * ours:.0f} ms against {1000 * theirs:.0f} ms"
    report(what, ours / theirs, at_most=at_most, detail=detail)


def upload_to_choice(content):
    examples = core.table_examples(core.inspect_table(content).frame, list("abcde"), "y")
    return core.select_hidden_units(examples.iloc[:, :-1], examples["y"], min_units=0).k_hat


def peak_megabytes(content):
    """NumPy's and Python's peak, plus Arrow's, which has an allocator of its own."""
    usual = pa.default_memory_pool()
    counted = pa.proxy_memory_pool(usual)
    pa.set_memory_pool(counted)
    tracemalloc.start()
    upload_to_choice(content)
    peak = tracemalloc.get_traced_memory()[1] + counted.max_memory()
    tracemalloc.stop()
    pa.set_memory_pool(usual)
    return peak / 2**20


def growth(rows):
    files = [measurements(rows, seed).round(4).to_csv(index=False).encode() for seed in range(5)]
    return seconds(lambda index: upload_to_choice(files[index])), peak_megabytes(files[0])


def reading():
    heading(f"Time to read {ROWS:,} rows, over that of pandas.read_csv")
    for what, table in clean_tables().items():
        compare_reading(what, table.to_csv(index=False).encode(), at_most=5)
    content = clean_tables()["gaps, categories and dates"].to_csv(index=False).encode()
    compare_reading("the same, with pandas parsing the dates too", content, 5, parse_dates=["day"])
    content = measurements(ROWS).to_csv(index=False, sep=" ").encode()
    compare_reading("columns between spaces, which pandas is told of", content, 5, sep=r"\s+")
    french = {"sep": ";", "decimal": ","}
    content = measurements(ROWS).round(4).to_csv(index=False, **french).encode()
    compare_reading("semicolons and decimal commas, which pandas is told of", content, 5, **french)


def main():
    reading()
    heading(f"From upload to k̂: {ROWS:,} rows over {ROWS // 10:,}")
    for what, unit, small, large in zip(
        ("time", "peak memory"), ("s", "MB"), growth(ROWS // 10), growth(ROWS), strict=True
    ):
        report(what, large / small, at_most=10, detail=f"{large:.2f} against {small:.2f} {unit}")


if __name__ == "__main__":
    main()
