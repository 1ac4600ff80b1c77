"""Jobs for the pool's tests, in a module that workers can import."""

import os
import time

from core.limits import InputError


def own_pid():
    yield os.getpid()


def endless():
    yield os.getpid()
    time.sleep(120)


def crash():
    yield 1
    os._exit(1)


def raise_secret():
    raise RuntimeError("secret")


def refuse():
    raise InputError("n is too small.")


def megabyte():
    yield bytes(10**6)


def flood():
    for _ in range(100):
        yield from megabyte()
