"""The random numbers behind an ensemble, drawn in blocks of networks and kept for reuse.

Each block has its own stream, so no number depends on the cache, the threads or how many networks
were asked for.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache

from ..arrays import Array

KEPT_BYTES = 96 * 2**20  # holds the published protocol


@dataclass(frozen=True)
class Draws:
    start: Array  # x(0), (networks, N)
    xi: Array  # (networks, N)
    normals: Array  # (rows, networks, N); more rows extend fewer

    @property
    def nbytes(self) -> int:
        return self.start.nbytes + self.xi.nbytes + self.normals.nbytes


_kept: LRUCache[tuple[int, ...], Draws] = LRUCache(KEPT_BYTES, lambda draws: draws.nbytes)
_lock = threading.Lock()
_single_use = threading.Event()


def draw_block(seed: int, block: int, shape: tuple[int, int, int], *, keep: bool) -> Draws:
    """Draws for one block, with at least `shape` = (rows, networks, N) normal numbers."""
    rows, networks, n_neurons = shape
    key = (seed, block, networks, n_neurons)
    with _lock:
        draws = _kept.get(key)
    if draws is None or len(draws.normals) < rows:
        stream = np.random.SeedSequence(seed, spawn_key=(block,))
        rng = np.random.Generator(np.random.SFC64(stream))
        draws = Draws(
            start=rng.random((networks, n_neurons), np.float32),
            xi=rng.standard_normal((networks, n_neurons), np.float32),
            normals=rng.standard_normal(shape, np.float32),
        )
        if keep and not _single_use.is_set():
            with _lock:
                _kept[key] = draws
    return draws


@contextmanager
def single_use() -> Iterator[None]:
    """Keep no new draws, in any thread, during runs that nothing will repeat."""
    _single_use.set()
    try:
        yield
    finally:
        _single_use.clear()


def kept_bytes() -> int:
    return int(_kept.currsize)


def forget_draws() -> None:
    with _lock:
        _kept.clear()
