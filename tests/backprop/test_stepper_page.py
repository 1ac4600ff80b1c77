"""/backprop, in a browser."""

import io
import re
from urllib.parse import urlencode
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
from ui.labs.backprop.settings import SETTINGS, values_for


def test_keys_and_buttons_walk_through_mazurs_example(visit):
    visitor = visit("/backprop?preset=mazur")
    for key, reached, result in [
        ("ArrowRight", "Step 1 · Forward", "0.59327"),
        ("Shift+ArrowRight", "Step 1 · Forward", "0.596884"),
        ("Shift+ArrowRight", "Step 1 · Forward", "0.772928"),
        ("ArrowRight", "Step 1 · Error", "0.298371"),
        ("PageDown", "Step 2 · Input", "0.05"),
        ("ArrowLeft", "Step 1 · New E", "0.291028"),
        ("ArrowLeft", "Step 1 · Update", "0.249751"),
    ]:
        visitor.page.keyboard.press(key)
        wait_for_caption(visitor, reached)
        assert result in visitor.view("formula").inner_text()
    assert caption(visitor.click("Next example").click("Next example")) == "Step 3 · Input"
    assert visitor.traces("errors")[0]["y"] == pytest.approx([0.298371109, 0.291027774])
    visitor.page.get_by_role("button", name="Play").click()
    wait_for_caption(visitor, "Step 3 · Forward")


def test_the_walk_grows_when_its_end_is_reached(visit):
    visitor = visit("/backprop")
    assert caption(scrub(visitor, 10_000)) == "Step 12 · New E"
    assert caption(scrub(visitor, 10_000)) == "Step 24 · New E"


def test_a_weight_is_selected_and_an_edit_keeps_the_place(visit):
    visitor = scrub(visit("/backprop?preset=mazur"), 17)
    visitor.view("network").get_by_role("button", name="layer 1, cell 2, from 1").click()
    assert "0.000497713" in visitor.settle().view("blame").inner_text()  # Mazur's ∂E/∂w₃
    assert "weight=1%2C2%2C1" in visitor.page.url
    visitor.page.keyboard.press("Escape")
    visitor.set("rate", 2)
    assert caption(visitor) == "Step 1 · Update"
    assert "0.249005" in visitor.view("formula").inner_text()
    assert visitor.traces("along")[-1]["x"] == pytest.approx([0.25 - 2 * 0.000497713])

    visitor.page.reload()
    wait_for_caption(visitor, "Step 1 · Update")

    assert "must name a weight that this network has" in visitor.set("weight", "9,9,9").text()
    visitor.set("shape", "3-4-1")
    assert caption(visitor) == "Step 1 · Input"
    assert visitor.field("preset").locator("select").input_value() == "own"
    assert visitor.field("train_thresholds").locator("input").is_checked()
    visitor.page.get_by_text("missing numbers count as 0").wait_for()
    assert value_of(visitor.set("weights", "1 2 3"), "shape") == "2-1"
    assert value_of(visitor.set("shape", "2,1"), "weights") == "1 2 3"
    assert visitor.set("weights", "1 2|3 4 5").field("weights").locator(
        ".problem"
    ).inner_text() == (
        "“1 2|3 4 5” was not used: Weights w cannot be used: each cell on line 2 needs 2 numbers, "
        "one for each cell on line 1 and then its threshold."
    )


def test_numbers_are_typed_and_dragged_on_the_diagram(visit):
    visitor = visit("/backprop")
    page, network = visitor.page, visitor.view("network")
    visitor.field("preset").locator("select").focus()
    visitor.set("preset", "mazur").page.keyboard.press("ArrowRight")
    wait_for_caption(visitor, "Step 1 · Forward")

    visitor.click("layer 1, cell 1, from 1")
    page.keyboard.type("two\n")
    page.locator(".number-editor").get_by_text("must be a number").wait_for()
    page.locator(".number-editor .number").fill("-2,5")
    page.keyboard.press("Enter")
    page.locator(".number-editor").wait_for(state="hidden")
    assert value_of(visitor.settle(), "weights").startswith("-2.5 0.2 0.35; 0.25")
    assert "0.245" in visitor.view("formula").inner_text()  # −2.5 × 0.05 + 0.2 × 0.1 + 0.35

    network.get_by_role("button", name="Input 2 of").hover()
    box = network.get_by_role("button", name="Input 2 of").bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + 50, box["y"], steps=5)
    visitor.view("formula").get_by_text("0.445").first.wait_for()  # before the release
    page.mouse.up()
    assert value_of(visitor.settle(), "x") == "0.05 1.1"
    visitor.click("Target 2 of").page.locator('.number-editor [type="range"]').fill("0.5")
    assert value_of(visitor.settle(), "target") == "0.01 0.5"

    before = [[-2.5, 0.2, 0.35], [0.25, 0.3, 0.35]]
    page.keyboard.press("Escape")
    grown = SETTINGS.fields["weights"].parse(
        value_of(visitor.click("Add a cell to layer 1"), "weights")
    )
    assert np.shape(grown[0]) == (3, 3)
    np.testing.assert_equal(grown[0][:2], before)
    np.testing.assert_equal(np.delete(grown[1], 2, axis=1), [[0.4, 0.45, 0.6], [0.5, 0.55, 0.6]])
    visitor.click("Remove a cell of layer 2")
    assert (value_of(visitor, "shape"), value_of(visitor, "target")) == ("2-3-1", "0.01")
    assert caption(visitor.click("Hidden δ")) == "Step 1 · Hidden δ"


def test_a_line_of_the_derivation_lights_its_part(visit):
    view = visit("/backprop").view("derivation")
    lit = (
        "all => all.filter(g => getComputedStyle(g).strokeWidth == '3px').map(g => g.classList[0])"
    )
    assert view.locator("g").evaluate_all(lit) == ["weight", "error", "outputs"]
    view.get_by_text("Both factors are known").click()
    assert view.locator("g").evaluate_all(lit) == ["onward", "next"]


def test_a_network_keeps_its_outputs_through_a_link_a_file_and_a_reload(visit):
    problem = core.Problem(core.make_dataset("iris"))
    mlp, raw = problem.network([3]), problem.data.x
    link = SETTINGS.as_query(values_for(mlp) | {"rate": 0})
    visitor = visit(f"/backprop?{urlencode(link)}", height=TALL)
    for _ in range(2):
        saved = take(visitor, "Save the network")
        np.testing.assert_allclose(
            core.load_network(saved).predict(raw), mlp.predict(problem.encode(raw))
        )
        upload(visitor, "network.json", saved, "backprop-network")
        visitor.page.reload()

    table = pd.DataFrame({"secret": [1.0, 2, 4], "y": [0.0, 1, 5]})
    own = core.Problem(core.Dataset.from_coding(table, core.Coding.of(table, ["secret"], "y")))
    upload(
        visitor.settle(),
        "own.json",
        core.network_to_json(own.network([2])).encode(),
        "backprop-network",
    )
    assert value_of(visitor, "shape") == "1-2-1"
    assert not re.search("secret|weights", visitor.page.url)
    visitor.page.reload()
    visitor.page.get_by_text("links and reloads cannot keep").wait_for()


def test_the_sigmoid_steepens_during_a_drag(visit):
    visitor = visit("/backprop", height=TALL)
    slider = visitor.page.locator('.st-key-sigmoid input[type="range"]')
    axis = "plot => plot.layout.yaxis.range"
    held = visitor.view("along").locator(".plot").evaluate(axis)
    slider.scroll_into_view_if_needed()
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
    visitor.page.get_by_text("Every number of step 3").click()
    visitor.view("weights").wait_for()
    gradients = np.concatenate([gradient.ravel() for gradient in step.gradients])
    assert [row[1] for row in visitor.table("weights").values()] == [fixed(g, 9) for g in gradients]
    steps = pd.read_csv(io.BytesIO(take(visitor, "steps so far")))
    np.testing.assert_allclose(steps.query("step == 3").gradient, gradients)
    assert ElementTree.fromstring(take(visitor, "SVG", "network")).tag.endswith("svg")
    assert take(visitor, "PNG", "network").startswith(b"\x89PNG")

    saved = take(visitor, "Save the network")
    assert all(map(np.array_equal, core.load_network(saved).weights, step.updated.weights))
    other = visit("/backprop?preset=mazur", height=TALL)
    before = value_of(other, "weights")
    upload(other, "cut.json", saved[:-30], "backprop-network")
    assert "damaged" in other.text()
    assert value_of(other, "weights") == before
    upload(other, "network.json", saved, "backprop-network")
    assert other.field("preset").locator("select").input_value() == "own"
    assert other.field("train_thresholds").locator("input").is_checked()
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
    assert rows_of(page.locator(".phases button")) == [8]


def test_a_tip_clears_the_finger_and_goes_when_the_page_scrolls(visit):
    page = visit("/backprop", width=390, height=844, has_touch=True).page
    cell, tip = page.locator(".network .cell").nth(2), page.locator(".network-tip")
    cell.tap(force=True)  # its number lies over it
    assert tip.bounding_box()["y"] < cell.bounding_box()["y"]
    cell.dispatch_event("pointercancel")
    assert tip.is_hidden()


def test_large_type_leaves_no_formula_astray(visit):
    page = scrub(visit("/backprop?present=1&shape=2-8-8-1"), 38).page
    assert rows_of(page.locator(".maths.move .worked")) == [2, 2, 2, 2, 1]

    visitor = visit("/backprop?present=1&preset=mazur&move=10", width=1280, height=720)
    is_whole = """line => [...line.querySelectorAll('math')].every(
      part => part.getBoundingClientRect().right <= line.parentNode.getBoundingClientRect().right
    )"""
    assert visitor.view("blame").locator(".worked").last.evaluate(is_whole)


def test_a_finger_drags_a_weight_all_the_way(visit):
    visitor = visit("/backprop", width=390, height=844, has_touch=True)
    box = (
        visitor.view("network").get_by_role("button", name="layer 1, cell 1, from 1").bounding_box()
    )
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    finger = visitor.context.new_cdp_session(visitor.page)

    def touch(kind, *shifts):
        points = [{"x": x + shift, "y": y} for shift in shifts]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", 0)
    for shift, shown in ((50, "5"), (100, "6")):  # the number is redrawn under the finger
        touch("touchMove", shift)
        visitor.view("network").get_by_role(
            "button", name=f"{shown}: select layer 1, cell 1, from 1"
        ).wait_for()
    touch("touchEnd")
    assert value_of(visitor.settle(), "weights").startswith("6 3.5 -1.5;")
