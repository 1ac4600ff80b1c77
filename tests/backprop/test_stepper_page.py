"""/backprop, in a browser."""

import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import core
from core.plots.numbers import fixed
from tests.backprop.steps import (
    TALL,
    caption,
    rows_of,
    scrub,
    take,
    value_of,
    wait_for_caption,
)
from tests.your_data.steps import upload


def test_keys_and_buttons_walk_through_mazurs_example(visit):
    visitor = visit("/backprop?preset=mazur")
    for key, reached, result in [
        ("ArrowRight", "Step 1 · Forward", "0.59327"),
        ("Shift+ArrowRight", "Step 1 · Forward", "0.596884"),
        ("Shift+ArrowRight", "Step 1 · Forward", "0.772928"),
        ("ArrowRight", "Step 1 · Error", "0.298371"),
        ("PageDown", "Step 2 · Input", "0.05"),
        ("ArrowLeft", "Step 1 · Update", "0.249751"),
    ]:
        visitor.page.keyboard.press(key)
        assert caption(visitor) == reached
        assert result in visitor.view("formula").inner_text()
    assert caption(visitor.click("Next example").click("Next example")) == "Step 3 · Input"
    assert visitor.traces("errors")[0]["y"] == pytest.approx([0.298371109, 0.291027774])
    visitor.page.get_by_role("button", name="Play").click()
    wait_for_caption(visitor, "Step 3 · Forward")


def test_the_walk_grows_when_its_end_is_reached(visit):
    visitor = visit("/backprop")
    assert caption(scrub(visitor, 10_000)) == "Step 12 · Update"
    assert caption(scrub(visitor, 10_000)) == "Step 24 · Update"


def test_a_weight_is_selected_and_an_edit_keeps_the_place(visit):
    visitor = scrub(visit("/backprop?preset=mazur"), 17)
    visitor.view("network").get_by_role("button", name="layer 1, cell 2, from 1").click()
    assert "0.000497713" in visitor.settle().view("blame").inner_text()  # Mazur's ∂E/∂w₃
    assert "weight=1%2C2%2C1" in visitor.page.url
    visitor.set("rate", 2)
    assert caption(visitor) == "Step 1 · Update"
    assert "0.249005" in visitor.view("formula").inner_text()
    assert visitor.traces("along")[-1]["x"] == pytest.approx([0.25 - 2 * 0.000497713])

    visitor.set("shape", "3-4-1")
    assert caption(visitor) == "Step 1 · Input"
    visitor.page.get_by_text("missing numbers count as 0").wait_for()
    assert value_of(visitor.set("weights", "1 2 3"), "shape") == "2-1"
    assert "was not used" in visitor.set("weights", "1 2; 3").text()


def test_the_sigmoid_steepens_during_a_drag(visit):
    visitor = visit("/backprop", height=TALL)
    slider = visitor.page.locator('.st-key-sigmoid input[type="range"]')
    axis = "plot => plot.layout.yaxis.range"
    held = visitor.view("along").locator(".plot").evaluate(axis)
    visitor.drag(slider, 0.1, 0.9, seconds=0.3, release=False)
    k = float(visitor.settle().page.locator(".st-key-sigmoid input.number").input_value())
    assert k > 15
    assert max(visitor.traces("slope")[0]["y"]) == pytest.approx(k / 4)
    xor = core.MLP([[[4, 3.5, -1.5], [3, 3.5, -5]], [[1, -1, 0.5]]], steepness=k)
    assert visitor.traces("along")[-2]["y"] == pytest.approx([xor.error([1, 1], [0])])
    assert visitor.view("along").locator(".plot").evaluate(axis) == held


def test_the_stepper_is_reproduced_downloaded_saved_and_loaded(visit):
    visitor = scrub(visit("/backprop?activation=tanh&rate=0.1", height=TALL), 30)
    step = visitor.run_python_sample()["step"]
    gradients = np.concatenate([gradient.ravel() for gradient in step.gradients])
    assert [row[1] for row in visitor.table("weights").values()] == [fixed(g, 9) for g in gradients]
    steps = pd.read_csv(io.BytesIO(take(visitor, "steps so far")))
    np.testing.assert_allclose(steps.query("step == 3").gradient, gradients)
    assert ElementTree.fromstring(take(visitor, "SVG", "network")).tag.endswith("svg")
    assert take(visitor, "PNG", "network").startswith(b"\x89PNG")

    saved = take(visitor, "Save the network")
    assert all(map(np.array_equal, core.load_network(saved).weights, step.updated.weights))
    other = visit("/backprop?preset=mazur", height=TALL)
    before = other.table("weights")
    upload(other, "cut.json", saved[:-30], "backprop-network")
    assert "damaged" in other.text()
    assert other.table("weights") == before
    upload(other, "network.json", saved, "backprop-network")
    assert all(
        map(np.array_equal, other.run_python_sample()["step"].mlp.weights, step.updated.weights)
    )


def test_a_walk_is_fetched_as_the_visitor_goes(visit):
    visitor, received = visit("/lessons"), []
    visitor.page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    visitor.open("/backprop")
    assert b"Step 1: example" in b"".join(received)
    assert b"Step 6: example" not in b"".join(received)
    assert caption(scrub(visitor, 150)).startswith("Step ")
    assert visitor.page.locator(".player").get_attribute("data-position") == "150"

    visitor.open("/backprop?shape=2-16-16-1")  # a step has many more moves than are sent at a time
    for step in (2, 3):
        assert caption(visitor.click("Next example")) == f"Step {step} · Input"


def test_on_a_phone_the_steps_and_the_phases_each_keep_to_one_row(visit):
    page = visit("/backprop", width=390, height=844, has_touch=True).page
    assert rows_of(page.locator(".player button")) == [2, 6]
    assert rows_of(page.locator(".phases li")) == [7]


def test_a_tip_clears_the_finger_and_goes_when_the_page_scrolls(visit):
    page = visit("/backprop", width=390, height=844, has_touch=True).page
    cell, tip = page.locator(".network .cell").first, page.locator(".network-tip")
    cell.tap(force=True)  # its number lies over it
    assert tip.bounding_box()["y"] < cell.bounding_box()["y"]
    cell.dispatch_event("pointercancel")
    assert tip.is_hidden()


def test_large_type_leaves_no_formula_astray(visit):
    page = scrub(visit("/backprop?present=1&shape=2-8-8-1"), 38).page
    assert rows_of(page.locator(".maths.move .worked")) == [2, 2, 2, 2, 1]
