import io
import re

import numpy as np
import pandas as pd

import core
from core.plots.numbers import fixed
from core.plots.selection.sample import GRID
from core.selection.teachers import mystery_teacher

WATCH = """() => {
  window.seen = {titles: new Set(), bars: new Set(), fits: new Set(), waited: false};
  const look = () => {
    seen.titles.add(document.querySelector('[data-view="fit"] .title').textContent);
    seen.bars.add(document.querySelector('[data-view="scores"] .barlayer path').getAttribute('d'));
    seen.fits.add([...document.querySelectorAll('[data-view="fit"] .js-line')].at(-1).outerHTML);
    seen.waited ||= Boolean(document.querySelector('[data-waiting]'));
    requestAnimationFrame(look);
  };
  look();
}"""
SMALL_STUDY = "/bic?study=true&teacher=bump&max_units=3&sizes=25,100,400&replicates=30"


def caption(lab):
    return lab.page.locator(".player .caption").inner_text()


def assert_shows(lab, choice, k=None):
    assert caption(lab) == f"n = {choice.n:,}: k̂ = {choice.k_hat}"
    inputs = np.outer(GRID, np.eye(choice.d)[0])
    np.testing.assert_allclose(lab.traces("fit")[2]["y"], choice.predict(inputs, k), atol=1e-5)
    penalties, shortfalls = (np.array(bars["y"]) for bars in lab.traces("scores")[:2])
    np.testing.assert_allclose(penalties + shortfalls, choice.scores - choice.log_likelihood.max())
    assert lab.traces("trace")[1]["y"][-1] == choice.k_hat


def upload(lab, content):
    file = {"name": "net.json", "mimeType": "application/json", "buffer": content}
    lab.page.get_by_test_id("stExpander").last.scroll_into_view_if_needed()
    lab.settle().page.locator("input[type=file]").last.set_input_files(file)


def test_python_and_the_downloads_give_what_is_on_screen(visit):
    lab = visit("/bic?teacher=cross-2d&max_units=3&n=200&seed=2&c=0.5&alpha=0.3&input_df=8")
    names = lab.run_python_sample()
    choice = names["choice"]
    assert choice.penalty == core.Penalty(0.5, 0.3)
    assert_shows(lab, choice)
    scores = [cells[4] for cells in lab.table("score-table").values()]
    assert scores == [fixed(score, 1) for score in choice.scores]
    table = lab.download(lab.view("score-table").get_by_role("button", name="CSV"))
    np.testing.assert_allclose(pd.read_csv(io.BytesIO(table)).RSS, choice.rss)
    rows = lab.download(lab.page.get_by_role("button", name="Download the sample"))
    np.testing.assert_allclose(pd.read_csv(io.BytesIO(rows)), np.c_[names["x"], names["y"]])
    assert b"<svg" in lab.download(lab.view("fit").get_by_role("button", name="SVG"))


def test_n_plays_to_the_end_and_lives_in_the_link(visit):
    lab = visit("/bic?n=12500&max_units=4")
    lab.page.get_by_role("button", name="Play").click()
    lab.page.wait_for_url(re.compile("n=20000"))
    assert caption(lab.settle()) == "n = 20,000: k̂ = 3"
    lab.page.get_by_role("slider", name="Sample size n").fill("7")
    assert lab.settle().page.url.endswith("n=45")
    assert len(lab.traces("fit")[0]["x"]) == 45
    assert caption(lab.set("seed", 1)).startswith("n = 45:")
    assert caption(lab.click("Underfitting", "link")).startswith("n = 400:")
    lab.page.go_back()
    lab.page.get_by_text("n = 45: k̂").wait_for()


def test_the_penalty_rescores_under_the_hand_without_refitting(visit):
    lab = visit("/bic?n=3200&max_units=4")
    assert lab.field("c").count() == lab.set("penalty", "AIC").field("alpha").count() == 0
    assert lab.set("penalty", "family").field("alpha").locator(".number").input_value() == "0"
    lab.page.evaluate(WATCH)
    lab.drag(
        lab.page.get_by_role("slider", name="Exponent α"), 0.2, 0.99, seconds=0.3, release=False
    )
    lab.page.wait_for_function("seen.bars.size > 1")
    lab.page.mouse.up()
    assert "✗ H-4 fails: it needs pn(k) / n → 0" in lab.settle().text()
    assert all("3,200 points" in title for title in lab.page.evaluate("[...seen.titles]"))
    assert not lab.page.evaluate("seen.waited")
    choice = lab.run_python_sample()["choice"]
    assert (choice.k_hat, choice.penalty.alpha) == (1, 1.2)
    assert_shows(lab, choice)


def test_the_fit_follows_a_drag_of_the_noise(visit):
    lab = visit("/bic")
    lab.page.evaluate(WATCH)
    slider = lab.page.get_by_role("slider", name="Noise σ")
    lab.drag(slider, 0.2, 0.6, seconds=0.1, release=False)
    lab.page.wait_for_function("seen.fits.size > 1")
    lab.page.mouse.up()
    names = lab.settle().run_python_sample()
    assert names["choice"].sigma > 1
    assert_shows(lab, names["choice"])
    assert_shows(lab.set("seed", 31), lab.run_python_sample()["choice"])
    assert all("to 400 points" in title for title in lab.page.evaluate("[...seen.titles]"))


def handle_on_screen(lab, unit):
    area = lab.view("fit").locator(".nsewdrag").bounding_box()
    ranges = "plot => [plot.layout.xaxis.range, plot.layout.yaxis.range]"
    (left, right), (low, high) = lab.view("fit").locator(".plot").evaluate(ranges)
    x, y = (lab.traces("fit")[3][axis][unit] for axis in "xy")
    return (
        area["x"] + area["width"] * (x - left) / (right - left),
        area["y"] + area["height"] * (high - y) / (high - low),
    )


def test_a_true_unit_is_dragged_on_the_curve(visit):
    lab = visit("/bic?max_units=3")
    lab.page.evaluate(WATCH)
    x, y = handle_on_screen(lab, 2)
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    lab.page.mouse.move(x + 50, y - 30, steps=3)
    lab.page.wait_for_function("seen.fits.size > 1")
    lab.page.mouse.up()
    names, before = lab.settle().run_python_sample(), core.TEACHERS["three-steps"]
    assert names["teacher"].a[2] > before.a[2] + 0.5 and names["teacher"].b[2] < before.b[2] - 1
    assert_shows(lab, names["choice"])
    assert fixed(names["choice"].model.a[0], 2) in lab.view("chosen-network").text_content()


def test_a_mystery_keeps_its_truth_until_the_guess(visit):
    lab = visit("/bic?max_units=4", height=1500).click("Guess k⁰")
    k0 = mystery_teacher(int(re.search(r"teacher_seed=(\d+)|$", lab.page.url)[1] or 0)).k
    assert [trace["name"] for trace in lab.traces("fit")][1:] == [f"fit, k = {caption(lab)[-1]}"]
    assert lab.traces("trace")[0]["y"] == [None, None]
    assert not re.search("k⁰ = |true k⁰|Reproduce|fitted units", lab.text())
    assert f"Right. The teacher has k⁰ = {k0}" in lab.set("guess", k0).text()
    assert lab.traces("fit")[1]["name"] == f"truth, k⁰ = {k0}"
    assert "k⁰ = " not in lab.click("Another mystery").text()


def test_a_new_teacher_and_a_new_n_at_once_both_stay(visit):
    lab = visit("/bic?max_units=3")
    lab.page.evaluate("""() => {
      const teacher = document.querySelector('[data-name="teacher"] select');
      const n = document.querySelector('.player input');
      [teacher.value, n.value] = ['bump', 7];
      teacher.dispatchEvent(new Event('change'));
      n.dispatchEvent(new Event('input'));
    }""")
    assert lab.settle().page.url.endswith("teacher=bump&max_units=3&n=45")
    assert_shows(lab, lab.run_python_sample()["choice"])


def test_any_k_can_be_viewed_from_the_list_or_by_its_bar(visit):
    lab = visit("/bic?max_units=4&estimate_sigma=true").set("k", 1)
    choice = lab.run_python_sample()["choice"]
    assert_shows(lab, choice, k=1)
    bars = lab.view("scores").locator(".nsewdrag")
    bars.click(position={"x": 0.88 * bars.bounding_box()["width"], "y": 50}, force=True)
    assert_shows(lab.settle(), choice, k=4)


def test_a_teacher_can_be_drawn_edited_and_refused(visit):
    lab = visit("/bic?teacher=random&teacher_k=2&teacher_seed=4&max_units=2")
    lab.click("Edit this teacher")
    assert lab.run_python_sample()["teacher"] == core.random_teacher(2, 1, 4)
    assert "which have 1, 2 and 2" in lab.set("a", "1").text()
    assert "outside the bound" in lab.set("b", "0").set("w", "50").text()
    assert "Reproduce in Python" not in lab.text()
    np.testing.assert_allclose(
        np.ptp(lab.set("w", "3").traces("fit")[1]["y"]), 2 * np.tanh(9.6), rtol=1e-5
    )


def test_the_chosen_network_saves_and_loads_back_as_the_teacher(visit):
    lab = visit("/bic?teacher=bump&max_units=2&n=400")
    model = lab.run_python_sample()["choice"].model
    saved = lab.download(lab.page.get_by_role("button", name="Save the network"))
    assert core.load_network(saved) == model
    steep = core.network_to_json(core.Regressor(0, [1], [0], [99])).encode()
    for content, reason in ((saved[:-20], "was not loaded"), (steep, "outside the bound")):
        upload(lab, content)
        lab.page.get_by_text(reason).wait_for()
        assert "teacher=bump" in lab.settle().page.url
    upload(lab, saved)
    lab.field("w").wait_for()
    assert (
        visit(lab.settle().page.url.removeprefix(lab.url)).run_python_sample()["teacher"] == model
    )


def test_a_link_starts_a_study_that_python_repeats(visit):
    lab = visit(SMALL_STUDY).set("alpha", 0)
    assert lab.field("penalty").count() == 0  # it would change nothing here
    study = lab.run_python_sample()["study"]
    for name, shares in study.shares().groupby("criterion"):
        lines = {trace["name"]: trace["y"] for trace in lab.traces(f"shares-{name}")}
        for label, column in {"k̂ < k⁰": "below", "k̂ = k⁰": "at", "k̂ > k⁰": "above"}.items():
            assert lines[label] == shares[column].tolist()
    assert lab.traces("shares-family")[-1]["y"] == lab.traces("shares-AIC")[-1]["y"]
    rows = lab.download(lab.page.get_by_role("button", name="Download every k̂"))
    table = pd.read_csv(io.BytesIO(rows))
    assert table.k_hat.tolist() == study.table.k_hat.tolist()
    assert table[table.criterion == "family"][["k0", "c", "alpha"]].values.tolist()[0] == [2, 1, 0]
    assert len(lab.click("One sample", "radio").traces("fit")[0]["x"]) == 400
    assert "study" not in lab.page.url


def test_a_study_pauses_with_its_samples_and_goes_on(visit):
    lab = visit("/bic?study=true&replicates=2000&seed=77&sizes=50,400", settle=False)
    lab.view("shares-BIC").wait_for(timeout=90_000)
    lab.page.get_by_role("button", name="Pause").press("Enter")
    lab.page.locator("button:focus", has_text="Go on").wait_for()
    done = int(re.search(r"Paused at (\d+) of 2,000 samples", lab.settle().text())[1])
    study = lab.run_python_sample()["study"]
    assert len(study.replicates) == done > 0
    assert lab.traces("shares-BIC")[-1]["y"] == (study.k_hat() == 3).mean(axis=0).tolist()
    lab.page.get_by_role("button", name="Go on").click()
    status = lab.page.get_by_text("Fitting:").inner_text()
    assert int(re.search(r"[\d,]+", status)[0].replace(",", "")) >= done


def test_a_teacher_that_is_a_constant_has_no_units_to_find(visit):
    lab = visit("/bic?a=0&b=0&w=1&max_units=2&min_units=0&n=2000")
    assert "needs only k⁰ = 0" in lab.text()
    choice = lab.run_python_sample()["choice"]
    assert choice.k_hat == 0
    assert_shows(lab, choice)
