"""Every number in an explanation is recomputed, in order, from the step's own link."""

import re

import numpy as np
import pytest
from scipy import stats

import core
from tests.site import lab_results as lab
from ui.labs.ensemble.settings import network_of
from ui.site.lessons import library

LESSONS = library.built_in()
STEPS = {step.title: step for lesson in LESSONS.values() for step in lesson.steps}
NUMBER = re.compile(r"(?<![\w²])−?\d+(?:,\d{3})*(?:\.\d+)?")


def numbers_in(text):
    return [word.replace("−", "-").replace(",", "") for word in NUMBER.findall(text)]


def moment(values, name, column="value"):
    return lab.sample(values).moments()[column][name]


def small_networks(v):
    gap = moment(v, "M1") - lab.theory(v).values[0]
    assert gap > 5 * moment(v, "M1", "std_error")
    assert stats.normaltest(lab.sample(v).u[:, 0]).pvalue < 1e-6
    return [moment(v, "M1"), moment(v, "M1", "std_error"), lab.theory(v).values[0]]


def two_states(v):
    activity = lab.sample(v).x.mean(axis=1)
    assert (activity < 0.2).mean() > 0.4 < (activity > 0.8).mean()
    return [moment(v, "M1", "std_error")]


def one_network(v):
    assert core.lyapunov_exponent(network_of(v), seed=v["seed"]) > 0.1
    return [
        core.critical_gain(network_of(v)),
        core.stability_loss(network_of(v), seed=v["seed"]).gain,
    ]


def linear_cell(v):
    step = lab.first_step(v)
    assert numbers_in(STEPS["One linear cell"].question) == [
        f"{number:g}" for number in (*step.states[-1], *v["target"][0], *v["x"][0])
    ]
    return [*step.deltas[0], *step.gradients[0][0, :2], step.error, lab.error_after(v)]


def too_large_a_step(v):
    step = lab.first_step(v)
    # The chart that the student is sent to moves one weight alone: it too must land higher.
    weights = np.array(v["weights"], dtype=float)
    weights[0, 0, 0] = step.updated.weights[0][0, 0]
    assert lab.first_step(v | {"weights": weights}).error > 1.5 * step.error
    return [step.error, lab.error_after(v)]


def vanishing(v):
    step = lab.first_step(v)
    assert len(step.deltas) == 7
    return [max(map(max, step.slopes)), round(step.deltas[-1][0] / step.deltas[0][0], -2)]


def price_per_unit(v):
    choice = lab.selection(v)
    steps = choice.table[["log_likelihood", "penalty"]].diff()
    assert (steps.log_likelihood < steps.penalty).loc[4:].all()
    return [steps.penalty[3], steps.log_likelihood[3], choice.k_hat]


def bic_against_aic(v):
    table = lab.study(v).table
    right = (table.k_hat == 3)[table.n == 800].groupby(table.criterion).mean()
    assert right["BIC"] > 0.95
    assert 0.4 < right["AIC"] < 0.6
    return [95]


def faint_unit(v):
    assert core.TEACHERS[v["teacher"]].k == 4
    return [part for n in (v["n"], 20_000) for part in (lab.selection(v | {"n": n}).k_hat, n)]


CLAIMS = {
    "A low gain": lambda v: [moment(v, "kurtosis")],
    "A high gain": lambda v: [moment(v, "kurtosis")],
    "The threshold": lambda v: [lab.sample(v).u.mean(), moment(v, "M1"), moment(v, "skewness")],
    "How soon it settles": lambda v: [lab.theory(v | {"t_m": t}).values[1] for t in (1, 2, 100)],
    "Small networks": small_networks,
    "Two states": two_states,
    "One network": one_network,
    "One linear cell": linear_cell,
    "Too large a step": too_large_a_step,
    "Hidden cells": lambda v: [*lab.first_step(v).deltas[1], *lab.first_step(v).deltas[0]],
    "One small step": lambda v: [lab.first_step(v).error, lab.error_after(v)],
    "Vanishing gradients": vanishing,
    "Without a hidden layer": lambda v: [100 * lab.accuracy(v)],
    "With hidden layers": lambda v: [100 * lab.accuracy(v)],
    "The best fit is not the answer": lambda v: [lab.selection(v).table.log_likelihood.idxmax()],
    "A price per unit": price_per_unit,
    "Too few points": lambda v: [lab.selection(v).k_hat],
    "BIC against AIC": bic_against_aic,
    "Too high a price": lambda v: [lab.selection(v).k_hat],
    "A faint unit": faint_unit,
    "Why this needs a theorem": lambda v: [],
}


@pytest.mark.parametrize("title", STEPS)
def test_each_number_is_what_the_link_gives(title):
    step = STEPS[title]
    stated = numbers_in(step.explanation)
    computed = CLAIMS[title](lab.values_of(step.page, step.query))
    decimals = [len(word.partition(".")[2]) for word in stated]
    assert [f"{value:.{d}f}" for value, d in zip(computed, decimals, strict=True)] == stated


@pytest.mark.parametrize("title", [title for title in STEPS if title != "One linear cell"])
def test_the_numbers_in_a_question_are_those_of_its_link(title):
    step = STEPS[title]
    in_link = {word for value in step.query.values() for word in str(value).split(",")}
    assert set(numbers_in(step.question)) <= in_link


def test_a_student_predicts_checks_and_comes_back(visit):
    lab = visit("/lessons").click("Next")
    lab.click("That of x")
    assert "kurtosis of x" not in lab.settle().text()
    lab.click("Check it in the lab", "link")
    assert lab.field("g").locator("input.number").input_value() == "12"
    lab.set("g", 9).page.reload()
    assert "Step 2. Pin the result" in lab.settle().text()
    lab.click("Back to step 2", "link")
    lab.page.get_by_text("The explanation").click()
    lab.page.get_by_text("As you predicted: That of x").wait_for()
    assert "step=2" in lab.page.url


def test_a_wrong_guess_is_named_and_the_last_step_leads_on_from_the_keyboard(visit):
    lab = visit("/lessons?step=6")
    lab.page.get_by_role("button", name="Next").press("Enter")
    lab.page.get_by_role("heading", name="One network").wait_for()
    assert lab.page.evaluate("document.activeElement.innerText") == "Summary"
    lab.click("It comes to rest")
    lab.settle().page.get_by_text("The explanation").click()
    lab.page.get_by_text("You predicted “It comes to rest”. In fact: It is chaotic.").wait_for()
    assert "0 of 7 predictions were right" in lab.click("Summary").text()
    lab.click("Another lesson").page.get_by_role("heading", name="One linear cell").wait_for()
    assert lab.page.url.endswith("/lessons?lesson=backpropagation")
