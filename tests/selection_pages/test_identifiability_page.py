import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import core
from core.plots.numbers import Measured, fixed


def curves(lab):
    return {trace["name"]: np.array(trace["y"]) for trace in lab.traces("function")}


def gain(lab):
    return lab.table("parameters")["Two units"][-1]


def verdicts(lab):
    return lab.page.locator(".conditions b").all_inner_texts()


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


def test_presets_break_the_hypotheses_and_say_what_becomes_of_k_hat(visit):
    lab = visit("/identifiability?topic=hypotheses&penalty=linear")
    assert "too heavy a penalty cannot show" in lab.text()
    outcomes = {
        "H-1": ("measure", "k̂ survives", "needs only k⁰ = 2"),
        "H-2": ("moment", "k̂ survives", "sufficient, not necessary"),
        "H-4: too light": ("price", "k̂ misses", "too small in 0 "),
        "H-4: too heavy": ("price", "k̂ misses", "too small in 40"),
        "H-3": ("functions", "k̂ misses", "too small in 40"),
    }
    for name, (view, *words) in outcomes.items():
        lab.click(f"Break {name}")
        for each in (f"{name[:3]} fails", "promises nothing", *words):
            expect(lab.view("theorem")).to_contain_text(each, timeout=30_000)
        assert lab.view(view).is_visible()
    names = lab.run_python_sample()
    assert lab.table("checks") == {
        name: [c.verdict, c.finding] for name, c in names["checks"].items()
    }
    assert (
        lab.traces("shares-chosen")[-1]["y"] == (names["study"].k_hat() == 3).mean(axis=0).tolist()
    )
    link = lab.page.get_by_role("link", name="See what k̂ does").get_attribute("href")
    assert link.endswith("bic?study=true&input_df=5-values")
    assert "k̂ is right" in lab.click("Mend all").text() and verdicts(lab) == ["✓"] * 5
    assert "no n removes" in lab.set("penalty", "family").set("alpha", 0).set("c", 5).text()
    assert "outside the bound" in lab.click("Θ: holds").set("bound", 3).text()
    assert verdicts(lab)[-1] == "✗" and max(lab.traces("set")[0]["x"]) == 3
