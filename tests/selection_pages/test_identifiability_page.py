import io

import numpy as np
import pandas as pd
import pytest

import core
from core.plots.numbers import Measured, fixed


def curves(lab):
    return {trace["name"]: np.array(trace["y"]) for trace in lab.traces("function")}


def gain(lab):
    return lab.table("parameters")["Two units"][-1]


def verdicts(lab):
    return [lab.view(f"h-{i}").locator(".title").inner_text().split()[-1] for i in range(1, 5)]


@pytest.mark.parametrize(("valley", "name"), [("twins", "a2"), ("silent", "w2")])
def test_the_curve_stays_put_along_a_valley(visit, valley, name):
    lab = visit(f"/identifiability?valley={valley}")
    before = lab.traces("surface")[-1]
    lab.drag(lab.field(name).locator("[type=range]"), 0.5, 0.9, seconds=0.5)
    assert lab.settle().traces("surface")[-1] != before
    np.testing.assert_allclose(curves(lab)["network"], curves(lab)["truth"], atol=1e-6)
    assert gain(lab) == "0.00"


def test_a_click_leaves_the_valley_and_python_gives_the_same_gain(visit):
    lab = visit("/identifiability?seed=3")
    lab.view("surface").locator(".nsewdrag").click(position={"x": 40, "y": 220}, force=True)
    assert "valley=free" in lab.settle().page.url
    names = lab.run_python_sample()
    assert names["gain"] < -100
    assert gain(lab) == fixed(names["gain"], 2)
    rows = lab.download(lab.page.get_by_role("button", name="Download the sample"))
    np.testing.assert_allclose(pd.read_csv(io.BytesIO(rows)).y, names["y"])


def test_a_unit_melts_into_beta(visit):
    lab = visit("/identifiability")
    lab.click("Melting unit", "radio")
    assert np.ptp(curves(lab.settle())["unit 2"]) > 1
    assert gain(lab) == fixed(lab.run_python_sample()["gain"], 2) != "0.00"
    assert np.ptp(curves(lab.set("w2", 0))["unit 2"]) == 0
    assert gain(lab) == "0.00"
    assert "is below η" in lab.text()


def test_python_gives_the_ratios_on_screen(visit):
    lab = visit("/identifiability?topic=ratio&replicates=20&bound=30").set("n", 50)
    names = lab.run_python_sample()
    table, ratios = core.ratio_table(names["study"]), names["ratios"]
    expected = [str(Measured(*row)) for row in table[["rejected", "rejected_error"]].to_numpy()]
    assert lab.table("rejections")["30"] == expected
    bars = lab.traces("ratio")[0]
    assert np.dot(bars["x"], bars["y"]) == pytest.approx(ratios[:, 0].mean(), abs=0.5)
    rows = pd.read_csv(io.BytesIO(lab.download(lab.page.get_by_role("button", name="every ratio"))))
    np.testing.assert_allclose(rows[rows.bound == 30].ratio, ratios.T.ravel())


def test_bounds_that_exclude_the_teacher_are_left_out_or_refused(visit):
    lab = visit("/identifiability?topic=ratio&teacher=three-steps&replicates=2")
    assert list(lab.table("rejections")) == ["10", "30", "100"]
    assert "outside the bound" in lab.set("bound", 3).text()


def test_presets_break_and_mend_the_hypotheses(visit):
    lab = visit("/identifiability?topic=hypotheses")
    for number in range(1, 5):
        lab.click(f"Break H-{number}")
        lab.view(f"h-{number}").get_by_text(": fails").wait_for()
        assert "It promises nothing here" in lab.text()
    checks = lab.run_python_sample()["checks"]
    assert lab.table("checks") == {name: [c.verdict, c.finding] for name, c in checks.items()}
    lab.click("Mend all").page.get_by_text("Every check passes").wait_for()
    assert verdicts(lab) == ["holds"] * 4
    assert lab.page.url.endswith("?topic=hypotheses")


def test_the_checked_settings_carry_over_to_a_study(visit):
    lab = visit("/identifiability?topic=hypotheses&input_df=4&max_units=2")
    lab.page.get_by_role("link", name="See what k̂ does").click()
    lab.page.wait_for_url("**/bic?*")
    assert lab.page.url.endswith("?study=true&teacher=one-step&max_units=2&input_df=4")
