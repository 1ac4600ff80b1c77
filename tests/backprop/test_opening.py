"""Both pages have a picture before their job has a worker."""

import itertools

import pytest
import streamlit as st

import core
from ui import jobs
from ui.backprop.opening import with_opening
from ui.backprop.training import visit as training

QUEUED = jobs.Progress("key", [], done=False, queued_behind=3)


@pytest.fixture(autouse=True)
def busy_server(monkeypatch):
    monkeypatch.setattr(st, "session_state", {"until-leaving": {}})
    monkeypatch.setattr(jobs, "follow", lambda *_, **__: QUEUED)


def test_training_shows_epoch_0_and_says_that_it_waits():
    run, problem = training.follow(), core.Problem(core.make_dataset("circle"))
    [first] = run.snapshots
    assert first.errors[0] == problem.network([4, 2]).error(*problem.train, "cross_entropy")
    assert run.total == len(run.epochs)
    assert "jobs ahead of yours: 3" in run.status


def test_an_opening_is_computed_once_for_each_job_and_gives_way_to_it():
    assert with_opening(QUEUED, iter("abc"), 2) == ["a", "b"]
    assert with_opening(QUEUED, iter("xyz"), 2) == ["a", "b"]
    assert with_opening(jobs.Progress("other", ["x"], False), iter("xyz"), 2) == ["x", "y"]
    assert with_opening(jobs.Progress("other", list("XYZ"), False), iter("xyz"), 2) == list("XYZ")
    assert st.session_state["until-leaving"] == {}


def test_an_opening_is_cut_short_however_much_is_wanted():
    items = with_opening(QUEUED, itertools.count(), 10**12)
    assert items[0] == 0
    assert items[-1] == len(items) - 1 < 10**12 - 1
