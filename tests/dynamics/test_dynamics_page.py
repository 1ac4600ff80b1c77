import io

import numpy as np
import pandas as pd
import pytest

import core
from core.plots.numbers import Measured, fixed, significant
from ui.labs.dynamics.settings import PRESETS

QUICK = "/dynamics?t_m=0"
COUNT_REDRAWS = """() => {
  window.redraws = {};
  addEventListener('redrawn', ({target}) => {
    const {view} = target.closest('[data-view]').dataset;
    redraws[view] = (redraws[view] ?? 0) + 1;
  });
}"""


def shown(lab):
    return {label: cells[0] for label, cells in lab.table("regime").items()}


def scroll_to(lab, key):
    lab.view(key).scroll_into_view_if_needed()
    return lab.settle()


def named(lab, key):
    return {trace.get("name"): trace for trace in lab.traces(key)}


def test_the_presets_show_each_regime_on_one_screen(visit):
    lab = visit("/dynamics")
    assert shown(lab)["Regime"] == "Torus"
    for label in PRESETS:
        assert shown(lab.click(label))["Regime"].startswith(label)
    assert lab.page.url.endswith("/dynamics?g=10")
    assert lab.set("g", 4).page.url.endswith("/dynamics?g=4")
    for key in ("regime", "spectrum", "return-map", "traces"):
        box = lab.view(key).bounding_box()
        assert 0 < box["y"] < box["y"] + box["height"] <= 768


def test_a_phone_shows_the_sliders_with_two_pictures_and_the_regime(visit):
    lab = visit(QUICK, width=390, height=780, has_touch=True)
    regime = lab.view("regime").locator("tr.marked")
    for part in (lab.field("g"), lab.view("spectrum"), lab.view("return-map"), regime):
        box = part.bounding_box()
        assert 0 < box["y"] < box["y"] + box["height"] <= 780


def test_a_phone_keeps_the_gain_on_screen_with_the_lower_panels(visit):
    lab = visit(QUICK, width=390, height=760, has_touch=True)
    lab.view("branches").evaluate("view => view.scrollIntoView({block: 'end'})")
    slider = lab.settle().page.get_by_role("slider", name="Gain g")
    box = slider.bounding_box()
    assert 700 < box["y"] < box["y"] + box["height"] <= 760
    lab.page.touchscreen.tap(box["x"] + 0.75 * box["width"], box["y"] + box["height"] / 2)
    lab.page.wait_for_url("**/dynamics?g=*")
    lab.view("phase-reading").get_by_text(f"At g = {slider.input_value()},").wait_for()
    assert 0 < lab.view("branches").bounding_box()["y"] < 700


def test_a_drag_redraws_the_whole_run(visit):
    lab = visit("/dynamics?present=1")
    lost_at = shown(lab)["Stability lost at g"]
    lab.page.evaluate(COUNT_REDRAWS)
    lab.drag(lab.page.get_by_role("slider", name="Gain g"), release=False)
    redraws = lab.page.evaluate("redraws")
    assert set(redraws) == {"spectrum", "return-map", "traces"}
    assert min(redraws.values()) > 3
    assert shown(lab)["Stability lost at g"] == lost_at
    assert "From t = 5,000 to 10,000" in lab.view("regime").inner_text()  # the whole run already
    lab.page.mouse.up()


@pytest.mark.slow
def test_in_chaos_the_python_sample_and_the_download_give_the_numbers_on_screen(visit):
    lab = visit("/dynamics?g=10&t_m=10", height=2800)
    names = lab.run_python_sample()
    run, net, table = names["run"], names["net"], shown(lab)
    assert table["Regime"] == "Chaos"
    assert table["Lyapunov exponent"] == str(Measured(run.exponent, run.exponent_error))
    assert fixed(run.spectrum.radius, 3) in lab.view("spectrum").inner_text()
    assert (
        table["Stability lost at g"]
        == f"{significant(core.stability_loss(net, seed=1).gain)}, flip"
    )
    assert str(core.transition(net)) in lab.view("phase-reading").inner_text()
    curve = named(lab, "exponents")["this network"]
    assert curve["y"] == names["sweep"].exponents.tolist()
    assert curve["y"][curve["x"].index(10)] == run.exponent
    assert named(lab, "autocorrelation")["this network"]["y"] == names["memory"].tolist()
    assert lab.traces("all-exponents")[0]["customdata"] == names["stretching"].exponents.tolist()
    assert named(lab, "distance")["this network"]["y"] == names["distance"].tolist()
    assert named(lab, "settling")["M2"]["y"] == names["settling"].moments.M2.tolist()
    assert named(lab, "gap")["M1"]["y"] == [gap["M1_gap"] for gap in names["gaps"]]

    rows = lab.download(lab.page.get_by_role("button", name="Download the trajectory"))
    trajectory = pd.read_csv(io.BytesIO(rows))
    np.testing.assert_allclose(trajectory.filter(like="x_"), run.x[:2501], atol=1e-12)
    assert b"Chaos" in lab.download(lab.view("regime").get_by_role("button", name="LaTeX"))
    for key in ("activity", "phases"):
        assert b"<image" in lab.download(lab.view(key).get_by_role("button", name="SVG"))


def test_a_click_or_a_key_on_the_phase_diagram_moves_the_sliders(visit):
    lab = scroll_to(visit(QUICK), "phases")
    area = lab.view("phases").locator(".nsewdrag").bounding_box()
    lab.page.mouse.click(area["x"] + 0.75 * area["width"], area["y"] + 0.6 * area["height"])
    marker = named(lab.settle(), "phases")["current setting"]
    (g,), (theta_bar,) = marker["x"], marker["y"]
    assert (g, theta_bar) == (pytest.approx(9, abs=0.06), pytest.approx(-0.2, abs=0.011))
    for _ in range(2):
        lab.page.get_by_role("button", name="Lower g").press("Enter")
        lab.settle()
    scroll_to(lab, "regime")
    assert float(lab.page.get_by_role("slider", name="Gain g").input_value()) == g - 1
    assert f"theta_bar={theta_bar}" in lab.page.url
    area = scroll_to(lab, "bifurcations").view("bifurcations").locator(".nsewdrag").bounding_box()
    lab.page.mouse.click(area["x"] + area["width"] / 4, area["y"] + area["height"] / 2)
    assert f"g=3&theta_bar={theta_bar}" in lab.settle().page.url


def test_more_neurons_and_steps_than_the_page_follows_are_reduced_with_a_word(visit):
    lab = visit("/dynamics?n_neurons=10000&t_m=500&steps=50000&g=2&sigma_j=0&present=1")
    assert lab.page.locator(".notice").count() == 0
    assert "at most 10,000 steps of 500 neurons" in lab.view("regime").inner_text()


def test_links_carry_the_settings_to_the_ensemble_and_back(visit):
    lab = visit("/dynamics?g=6&j_bar=0.5&t_m=3")
    lab.page.get_by_role("link", name="The ensemble at these settings").click()
    lab.view("moments").wait_for()
    lab.settle().set("theta_bar", 0.1)
    link = lab.page.get_by_role("link", name="One network at these settings")
    link.scroll_into_view_if_needed()
    lab.settle()
    link.click()
    lab.view("regime").wait_for()
    for name, text in (("g", "6"), ("j_bar", "0.5"), ("theta_bar", "0.1"), ("t_m", "3")):
        assert lab.field(name).locator("input.number").input_value() == text
