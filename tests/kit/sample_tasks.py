"""Tasks for the kit's tests, in a module that workers can import."""

import itertools
import os
import time
import uuid
from dataclasses import dataclass

import numpy as np

from core.limits import InputError


@dataclass(frozen=True)
class Ramp:
    count: int
    slope: float

    def run(self):
        yield self.slope * np.arange(self.count)


@dataclass(frozen=True)
class Stamp:
    """Yields something new each time that it is really run."""

    name: object = ""
    nbytes: int = 0

    def run(self):
        yield uuid.uuid4().hex, os.getpid(), bytes(self.nbytes)


@dataclass(frozen=True)
class Count:
    name: object = ""
    step_seconds: float = 0.005
    steps: int | None = None

    def run(self):
        for number in itertools.islice(itertools.count(), self.steps):
            yield number, time.time()
            time.sleep(self.step_seconds)


@dataclass(frozen=True)
class Fail:
    how: str

    def run(self):
        yield None
        if self.how == "crash":
            os._exit(1)
        if self.how == "refuse":
            raise InputError("n is too small.")
        if self.how == "flood":
            yield bytes(60 * 10**6)
            return
        raise RuntimeError("secret")
