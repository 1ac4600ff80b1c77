"""/training, in a browser."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import core
from core.plots.numbers import fixed, significant
from tests.backprop.steps import (
    PAUSED,
    TALL,
    caption,
    scrub,
    take,
    value_of,
    wait_for_caption,
)
from tests.your_data.steps import one_step, upload


def assert_training_is_reproduced(visitor):
    names = visitor.run_python_sample()
    lines = [map(float, line.split()) for line in names["printed"].splitlines()]
    expected = [[fixed(error, 6), fixed(score, 4)] for error, score in lines]
    assert list(visitor.table("results").values()) == expected
    return names


def test_training_plays_steps_scrubs_and_goes_further(visit):
    visitor = wait_for_caption(visit("/training?epochs=60", height=TALL), "Epoch 60")
    at_60 = visitor.table("results")
    assert caption(visitor.click("Previous frame")) == "Epoch 55"
    assert caption(visitor.click("Reset").click("Next frame")) == "Epoch 1"
    assert visitor.traces("learning")[0]["x"] == [0, 1]
    last = int(scrub(visitor, 1000).page.locator(".player").get_attribute("data-position"))
    visitor.page.evaluate(
        "shown = [], addEventListener('frame-shown', (e) => shown.push(+e.target.dataset.position))"
    )
    visitor.page.get_by_role("button", name="Train further").dblclick(delay=60)
    assert wait_for_caption(visitor, "Epoch 120").page.url.endswith("epochs=120&epoch=120")
    assert min(visitor.page.evaluate("shown")) >= last
    assert_training_is_reproduced(visitor)
    assert scrub(visitor, 20).table("results") == at_60

    same_link = visit(visitor.page.url.removeprefix(visitor.url), height=TALL)
    assert caption(same_link) == "Epoch 60"
    assert same_link.table("results") == at_60


def test_buttons_reshape_the_network_down_to_no_hidden_layer(visit):
    visitor = visit("/training?epochs=5", **PAUSED)
    tile = visitor.page.get_by_label("Layer 1, cell 4", exact=True)
    weights = tile.get_attribute("data-tip")
    assert value_of(visitor.click("Add a cell to layer 1").click("+ layer"), "hidden") == "5,2,2"
    assert tile.get_attribute("data-tip") == weights
    tile.click()
    enlarged = visitor.settle().page.locator(".enlarged")
    assert enlarged.inner_text().startswith("Layer 1, cell 4: y from")
    assert enlarged.locator("img").evaluate("image => image.naturalWidth") == 64
    first = enlarged.locator("img").get_attribute("src")
    scrub(visitor, 5)
    assert enlarged.locator("img").get_attribute("src") != first
    enlarged.click()
    assert visitor.settle().page.locator(".enlarged").count() == 0
    visitor.click("As in the notes")
    assert re.search("activation=logistic.*batch_size=1.*loss=squared", visitor.page.url)
    visitor.click("− layer").click("− layer").click("− layer").page.reload()
    assert [trace["name"] for trace in visitor.settle().traces("gradients")] == ["Output"]


def test_the_picture_follows_a_change_of_data(visit):
    visitor = visit("/training?epochs=10")
    for dataset, kind in [("wave", "scatter"), ("iris", "heatmap"), ("bumps", "heatmap")]:
        wait_for_caption(visitor.set("dataset", dataset), "Epoch 10")
        assert visitor.traces("fit")[0]["type"] == kind
        assert ("Accuracy" if dataset == "iris" else "R²") in visitor.view("fit").inner_text()


def test_the_picture_follows_a_drag_on_still_axes_and_keeps_its_epoch(visit):
    visitor = visit("/training?epoch=200")
    axes = "plot => String([plot.layout.xaxis.range, plot.layout.yaxis.range])"
    for name in ("rate", "noise"):
        plot = visitor.view("fit").locator(".plot")
        before, surface = plot.evaluate(axes), visitor.traces("fit")[0]["z"]
        visitor.drag(visitor.field(name).locator("[type=range]"), 0.3, 0.6, 0.2, release=False)
        visitor.page.get_by_text("At epoch 200").first.wait_for()
        while visitor.traces("fit")[0]["z"] == surface:
            visitor.page.wait_for_timeout(20)
        assert plot.evaluate(axes) == before
        visitor.page.mouse.up()
        assert caption(visitor.settle()) == "Epoch 200"


def test_a_display_toggle_neither_advances_nor_resets_training(visit):
    visitor = scrub(visit("/training?epochs=60", **PAUSED), 14)
    surface, traces = visitor.traces("fit")[0]["z"], len(visitor.traces("fit"))
    visitor.set("show_test", True).set("sharp", True)
    assert caption(visitor) == "Epoch 30"
    assert visitor.traces("fit")[0]["z"] == surface
    assert len(visitor.traces("fit")) == traces + 2


def test_a_value_on_hover_is_never_stale(visit):
    visitor = visit("/training?dataset=gaussians&rate=0.1&epochs=10", **PAUSED)
    page, problem = visitor.page, core.Problem(core.make_dataset("gaussians"))
    rule = {"rate": 0.1, "loss": "cross_entropy"}
    page.locator(".network .handle").first.hover(force=True)
    for epochs in range(3):  # the pointer stays still
        mlp = core.train(problem.network([]), *problem.train, epochs=epochs, **rule).mlp
        assert page.locator(".network-tip").inner_text().endswith(significant(mlp.weights[0][0, 0]))
        page.keyboard.press("ArrowRight")

    visitor.click("Reset").view("fit").locator(".nsewdrag").hover(position={"x": 200, "y": 100})
    label, seen = visitor.view("fit").locator(".hovertext"), set()
    for _ in range(3):
        row, column = (
            visitor.view("fit").locator(".plot").evaluate("p => p._hoverdata[0].pointNumber")
        )
        seen.add(label.text_content())
        assert label.text_content() == f"Output {visitor.traces('fit')[0]['z'][row][column]} %"
        page.keyboard.press("ArrowRight")
        visitor.settle()
    assert len(seen) > 1


def test_inspecting_opens_the_weights_on_screen_even_while_playing(visit):
    visitor = visit("/training?dataset=iris&epochs=400&every=1", height=TALL, **PAUSED)
    epoch = visitor.page.evaluate("""() => new Promise(resolve => {
      addEventListener('frame-shown', function inspect({ target }) {
        if (target.dataset.position < 5) return;
        removeEventListener('frame-shown', inspect);
        [...document.querySelectorAll('button')].find(b => /^Inspect/.test(b.textContent)).click();
        resolve(Number(target.dataset.position));
      });
      document.querySelector('.player .primary').click();
    })""")
    visitor.page.wait_for_url("**/backprop?*")
    wait_for_caption(visitor, "Step 1 · Input")
    problem = core.Problem(core.make_dataset("iris"))
    run = core.train(problem.network([4]), *problem.train, 0.01, epoch, loss="cross_entropy")
    assert all(
        map(np.array_equal, visitor.run_python_sample()["step"].mlp.weights, run.mlp.weights)
    )


def test_divergence_and_links_past_the_limits_are_explained(visit):
    link = "/training?dataset=spiral&activation=linear&rate=10&batch_size=1&noise=2000&hidden="
    text = visit(link + ",".join(["4"] * 40)).text()
    assert "Training diverged in epoch 1" in text
    assert text.count("replaced by the default") == 2
    assert "nan" not in text.lower().split()


def test_a_saved_network_loads_back_and_a_bad_file_changes_nothing(visit, tmp_path, monkeypatch):
    link = "/training?dataset=bumps&epochs=30"
    first = scrub(visit(link + "&features=sines&hidden=5", height=TALL, **PAUSED), 1000)
    saved, predictions = take(first, "Save the network"), take(first, "data and predictions")
    curves = pd.read_csv(io.BytesIO(take(first, "curves")))
    assert fixed(curves.test_r2.iloc[-1], 4) == first.table("results")["Test"][1]
    assert b"data:image/png" in take(first, "SVG", "units")

    visitor = scrub(visit("/training?epochs=30", height=TALL, **PAUSED), 3)
    foreign = core.network_to_json(core.MLP.random((3, 1))).encode()
    for content, reason in [(saved[:-30], "damaged"), (foreign, "not those of this data set")]:
        upload(visitor, "network.json", content, "training-network")
        assert reason in visitor.text()
        assert (caption(visitor), value_of(visitor, "hidden")) == ("Epoch 3", "4,2")
    upload(visitor, "network.json", saved, "training-network")
    assert (caption(visitor), value_of(visitor, "hidden")) == ("Epoch 0", "5")
    assert take(visitor, "data and predictions") == predictions
    monkeypatch.chdir(tmp_path)
    (tmp_path / "network.json").write_bytes(saved)
    assert_training_is_reproduced(scrub(visitor, 5))
    assert "starts from the loaded network. A 4–5–1 perceptron" in visitor.text()
    assert "set aside" in visitor.set("hidden", "3").text()
    assert value_of(visitor.click("Go back to the loaded network"), "hidden") == "5"
    visitor.page.emulate_media(reduced_motion="no-preference")
    wait_for_caption(visitor.click("Train further"), "Epoch 60").page.reload()
    assert "links and reloads cannot keep" in visitor.settle().text()


def test_a_network_saved_on_the_stepper_scores_the_same_back_here(visit):
    visitor = visit("/training?dataset=iris&epochs=200&epoch=200", height=TALL)
    accuracy = [row[1] for row in visitor.table("results").values()]
    visitor.click("Inspect the next step").field("weights").wait_for(state="attached")
    saved = take(visitor.set("rate", 0), "Save the network")
    upload(visitor.open("/training?play=false"), "network.json", saved, "training-network")
    assert [row[1] for row in visitor.table("results").values()] == accuracy
    assert float(accuracy[1]) > 0.9


def test_an_own_table_is_trained_on(visit, tmp_path, monkeypatch):
    assert "Your data" in visit("/training?dataset=own").text()
    table = one_step(200, ("<b>x</b>", "$a$", "=1+1", "y"))
    monkeypatch.chdir(tmp_path)
    table.to_csv("mine.csv", index=False)
    visitor = visit("/your-data", height=TALL, **PAUSED)
    upload(visitor, "mine.csv", (tmp_path / "mine.csv").read_bytes())
    visitor.click("Train a network on this table", role="link")
    scrub(wait_for_caption(visitor, "Epoch 0"), 60)
    assert "<b>x</b>" in visitor.view("units").text_content()
    assert float(visitor.table("results")["Test"][1]) > 0.9
    assert_training_is_reproduced(visitor)
    rows = pd.read_csv(io.BytesIO(take(visitor, "data and predictions")))
    assert rows.columns[2] == "'=1+1"
    network = core.load_network(take(visitor, "Save the network"))
    np.testing.assert_allclose(
        network.predict(table.iloc[:, :3])[:, 0], rows.prediction, rtol=1e-12
    )

    visitor.click("Inspect the next step").field("x").wait_for(state="attached")
    assert value_of(visitor.set("rate", 0.3), "shape") == "3-8-1"
    assert not re.search(r"[?&](x|target|weights)=", visitor.page.url)
    assert "rate=0.3" in visitor.page.url
    visitor.click("Model selection").click("Your data", "menuitem").click("Forget")
    visitor.click("Backpropagation").click("One step", "menuitem")
    assert value_of(visitor, "shape") == "2-2-1"


@pytest.mark.parametrize(
    ("link", "last_view"), [("/backprop", "formula"), ("/training?epochs=10", "learning")]
)
def test_the_page_fits_a_projector_and_a_phone(visit, link, last_view):
    visitor = visit(link)
    for part in (visitor.view(last_view), visitor.page.locator(".controls summary:visible").first):
        box = part.bounding_box()
        assert box["y"] + box["height"] <= 768
    visitor.page.set_viewport_size({"width": 390, "height": 844})
    main = visitor.settle().page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")


def test_the_example_of_divergence_can_be_watched(visit):
    visitor = visit("/training?epochs=5", height=TALL, **PAUSED).click("Divergence", "link")
    errors = scrub(visitor, 1000).traces("learning")[0]["y"]
    assert "Training diverged" in visitor.text()
    assert len(errors) > 20
    assert (np.diff(errors) > 0).all()


def test_each_inspection_starts_at_its_first_step_and_back_returns_to_the_run(visit):
    visitor = scrub(visit("/training?activation=relu&epochs=5", **PAUSED), 3)
    for _ in range(2):
        visitor.click("Inspect the next step").field("x").wait_for(state="attached")
        assert caption(visitor.settle()).startswith("Step 1 ")
        visitor.click("Next example").click("Next example").page.go_back()
        visitor.field("dataset").wait_for()
        assert visitor.settle().page.url.endswith("/training?activation=relu&epochs=5&epoch=3")
        assert caption(visitor) == "Epoch 3"
