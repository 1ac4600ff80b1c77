"""/your-data, in a browser."""

import csv
import io
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import core
from core.plots.numbers import Measured, fixed
from tests.your_data.steps import one_step, pick, unfold, upload

TALL = 2200  # every panel is on screen
HOSTILE = ["<b>x</b>", "$a$", "=1+1", "![i](http://localhost:1/i) \"'\\"]


def button(visitor, name, view=None):
    return (visitor.view(view) if view else visitor.page).get_by_role("button", name=name)


def verdict(visitor):
    return visitor.view("verdict").inner_text()


def assert_sample_gives_the_screen(visitor):
    names = visitor.run_python_sample()
    scores = [cells[4] for cells in visitor.table("score-table").values()]
    assert scores == [fixed(score, 1) for score in names["choice"].table["score"]]
    errors = [[str(Measured(*row))] for row in names["errors"][["rmse", "std_error"]].to_numpy()]
    assert list(visitor.table("held-out").values()) == errors
    return names


def test_the_first_view_fits_a_projector_and_is_reproduced(visit):
    visitor = visit("/your-data")
    assert "k̂ = 2 hidden units" in verdict(visitor) and "crash: 133 rows" in verdict(visitor)
    box = visitor.page.locator(".st-key-frame-lab").bounding_box()
    assert box["y"] + box["height"] <= 768
    names = assert_sample_gives_the_screen(visitor)
    assert visitor.traces("fit")[1]["y"] == pytest.approx(list(names["curves"][0]["prediction"]))
    assert "largest k tried" in verdict(visitor.set("max_units", 1))


@pytest.mark.parametrize("table", ["motorcycle", "iris"])
def test_a_presentation_needs_no_scrolling(visit, table):
    visitor = visit(f"/your-data?present=1&table={table}")
    assert visitor.view("scores").is_visible() and "Upload" not in visitor.text()
    assert visitor.page.get_by_test_id("stMain").evaluate("e => e.scrollHeight") <= 768


def test_a_link_hides_the_upload_until_a_table_of_ones_own_is_asked_for(visit):
    assert "Upload CSV" not in visit("/your-data?controls=max_units").text()
    visitor = visit("/your-data?present=1").set("table", "own")
    upload(visitor, "mine.csv", one_step(40).to_csv(index=False).encode())
    assert "mine.csv: 40 rows used" in verdict(visitor)


def test_columns_travel_in_the_link_and_a_text_target_leads_to_training(visit):
    visitor = visit("/your-data?table=iris&target=1&inputs=3,5", height=TALL)
    assert visitor.view("effect-3").inner_text().startswith("Effect of species = virginica")
    assert [cells[-1] for cells in visitor.table("columns").values()] == [
        *("target", "", "input", "", "input")
    ]
    pick(visitor, "Target y", "species")
    visitor.page.get_by_text("its values are classes").wait_for()
    assert "target=5" in visitor.settle().page.url
    visitor.click("Train a network on this table", role="link")
    visitor.page.get_by_text("setosa").first.wait_for()


def test_a_french_file_with_a_stray_word(visit, tmp_path, monkeypatch):
    frame = one_step(60, ("Durée (s)", "Coût €"))
    lines = frame.to_csv(sep=";", decimal=",", index=False).splitlines()
    lines[5] = "12,5;illisible"
    content = "\r\n".join(["Relevé de mars", "", *lines, "Total;1"]).encode("cp1252")
    visitor = upload(visit("/your-data", height=TALL), "relevé.csv", content)
    assert "“Coût €” has “illisible” in row 8" in visitor.text()
    visitor.click("Count such cells as missing")
    assert "k̂ = 1 hidden unit." in verdict(visitor)
    assert "59 rows used, 3 left out" in verdict(visitor)
    assert visitor.table("columns")["Coût €"] == ["number", "1", "target"]
    assert "Left out row 8, where" in visitor.text() and "Left out row 64" in visitor.text()
    assert "Dur" not in visitor.page.url

    monkeypatch.chdir(tmp_path)
    Path("relevé.csv").write_bytes(content)
    with pytest.warns(core.TableWarning):
        assert_sample_gives_the_screen(visitor)

    unfold(visitor, "Reading options")
    pick(visitor, "Words among numbers", "Ask")
    visitor.view("question").wait_for()
    assert "133 rows used" in verdict(visitor.click("Forget"))


def test_pasted_noise_has_no_structure(visit):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 2)), columns=["a", "b"])
    visitor = visit("/your-data", width=390).click("Paste cells")
    visitor.page.get_by_label("Cells copied").fill(noise.to_csv(sep="\t", index=False))
    visitor.click("Read the cells")
    assert "No structure was found" in verdict(visitor)
    assert visitor.page.get_by_test_id("stMain").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_names_stay_text_everywhere(visit, tmp_path, monkeypatch):
    content = one_step(80, HOSTILE).to_csv(index=False).encode()
    visitor = upload(visit("/your-data", height=TALL), "**a**'.csv", content)
    assert "**a**'.csv: 80 rows used" in verdict(visitor)
    assert list(visitor.table("columns")) == HOSTILE
    for number, name in enumerate(HOSTILE[:3], 1):
        assert visitor.view(f"effect-{number}").locator(".xtitle").text_content() == name
    assert visitor.page.locator("b:text-is('x'), .katex, img[alt='i']").count() == 0

    picture = ElementTree.fromstring(visitor.download(button(visitor, "SVG", "effect-1")))
    assert HOSTILE[0] in picture.itertext()
    latex = visitor.download(button(visitor, "LaTeX", "columns")).decode()
    assert r"\$a\$" in latex and r"\textbackslash{}" in latex
    for control in (button(visitor, "CSV", "first-rows"), button(visitor, "rows and predictions")):
        header = next(csv.reader(io.StringIO(visitor.download(control).decode("utf-8-sig"))))
        assert header[1:5] == [*HOSTILE[:2], "'=1+1", HOSTILE[3]]

    monkeypatch.chdir(tmp_path)
    Path("**a**'.csv").write_bytes(content)
    assert list(assert_sample_gives_the_screen(visitor)["examples"].columns) == HOSTILE


def test_a_network_saves_and_loads_and_bad_files_change_nothing(visit):
    visitor = visit("/your-data", height=TALL)
    saved = visitor.download(button(visitor, "Save the network"))
    rows = pd.read_csv(io.BytesIO(visitor.download(button(visitor, "rows and predictions"))))
    assert core.load_network(saved).predict(rows["time_ms"]) == pytest.approx(rows["prediction"])

    upload(visitor, "network.json", saved, "regressor")
    table, before = visitor.table("loaded"), verdict(visitor)
    assert table["Loaded"] == table["Chosen here"] and table["Loaded"][-1] == "0"
    for content, reason in [
        (saved[:-9], "is not JSON"),
        (core.network_to_json(core.MLP.random([1, 1])).encode(), "holds a multilayer perceptron"),
        (core.network_to_json(core.random_teacher(1, 2)).encode(), "takes 2 inputs"),
    ]:
        upload(visitor, "other.json", content, "regressor")
        assert reason in visitor.text()
        assert (visitor.table("loaded"), verdict(visitor)) == (table, before)


def test_unusable_tables_get_a_reason(visit):
    visitor = visit("/your-data?table=own")
    assert "Upload a file or paste cells" in visitor.text()
    for content, reason in [
        (b"PK\x03\x04broken", "damaged"),
        (b"x\n1\n2\n", "one column"),
        (b"x,y\n1,2\n2,3\n3,5\n", "Too few rows"),
        (b"x,y\n1,2\n2,2\n3,2\n", "same value"),
        (b"x,y\n1,2\n2,3\n3,5\n4,4\n5,9\n6,8\n7,12\n", "No fifth of the rows"),
    ]:
        assert reason in upload(visitor, "t.csv", content).text()


def test_a_workbook_asks_for_its_sheet(visit):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        one_step(40).to_excel(book, sheet_name="<i>a", index=False)
        one_step(50).to_excel(book, sheet_name="b", index=False)
    visitor = upload(visit("/your-data", height=TALL), "book.xlsx", file.getvalue())
    assert "40 rows used" in verdict(visitor.click("Sheet <i>a"))
    unfold(visitor, "Reading options")
    assert "50 rows used" in verdict(pick(visitor, "Sheet", "b"))
