"""/your-data, in a browser."""

import csv
import io
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import core
from core.plots.numbers import fixed
from tests.your_data.steps import one_step, upload

TALL = 2200  # every panel is on screen
HOSTILE = ["<b>x</b>", "$a$", "=1+1", "![i](http://localhost:1/i) \"'\\"]


def button(visitor, name, view=None):
    return (visitor.view(view) if view else visitor.page).get_by_role("button", name=name)


def verdict(visitor):
    return visitor.view("verdict").inner_text()


def assert_sample_gives_the_screen(visitor):
    found = visitor.run_python_sample()["found"]
    scores, errors, _ = zip(*visitor.table("held-out").values(), strict=True)
    assert list(scores) == [fixed(score, 1) for score in found.errors["score"]]
    decimals = len(errors[0].partition(".")[2])
    assert list(errors) == [fixed(error, decimals) for error in found.errors["rmse"]]
    assert found.headline in verdict(visitor) and found.evidence in verdict(visitor)
    return found


def test_the_first_view_fits_a_projector_and_is_reproduced(visit):
    visitor = visit("/your-data")
    assert "support 2 hidden units" in verdict(visitor) and "crash: 133 rows" in verdict(visitor)
    box = visitor.page.locator(".st-key-frame-lab").bounding_box()
    assert box["y"] + box["height"] <= 768
    found = assert_sample_gives_the_screen(visitor)
    assert visitor.traces("fit")[1]["y"] == pytest.approx(list(found.effects["time_ms"]))
    weights, shares = (bars["y"] for bars in visitor.set("bootstrap", True).traces("sureness"))
    assert weights == pytest.approx(list(found.selection.weights), abs=1e-6)
    assert shares == pytest.approx(list(found.bootstrap(replicates=100).law))
    visitor.set("bootstrap", False)
    assert "largest size tried" in verdict(visitor.set("max_units", 1))
    assert "support 2 hidden units" in verdict(visitor.click("Try up to 10 units"))


def test_a_remedy_is_one_click_and_can_be_undone(visit, tmp_path, monkeypatch):
    frame = one_step(80)
    frame.loc[10, "y"] *= 10
    frame.insert(0, "id", range(80))
    monkeypatch.chdir(tmp_path)
    frame.to_csv("typo.csv", index=False)
    visitor = upload(visit("/your-data?max_units=2"), "typo.csv", Path("typo.csv").read_bytes())
    assert "Not taken as inputs: “id” (a row counter)" in verdict(visitor)
    assert "support 1 hidden unit" in verdict(visitor.click("Leave out row 12"))
    assert "without=12" in visitor.page.url and "private=1" in visitor.page.url
    assert assert_sample_gives_the_screen(visitor).selection.n == 79
    assert "80 rows used" in verdict(visitor.click("Put back"))
    visitor.page.reload()
    assert "reloads cannot keep" in visitor.settle().text()


@pytest.mark.parametrize("table", ["motorcycle", "iris"])
def test_a_presentation_needs_no_scrolling(visit, table):
    visitor = visit(f"/your-data?present=1&table={table}")
    assert visitor.view("held-out").is_visible() and "Upload" not in visitor.text()
    assert visitor.page.get_by_test_id("stMain").evaluate("e => e.scrollHeight") <= 768


def test_a_link_hides_the_upload_until_a_table_of_ones_own_is_asked_for(visit):
    assert "Upload CSV" not in visit("/your-data?controls=max_units").text()
    visitor = visit("/your-data?present=1").set("table", "own")
    upload(visitor, "mine.csv", one_step(40).to_csv(index=False).encode())
    assert "mine.csv: 40 rows used" in verdict(visitor)


def test_columns_travel_in_the_link_and_a_text_target_leads_to_training(visit):
    visitor = visit("/your-data?table=iris&target=1&inputs=3,5", height=TALL)
    assert visitor.view("effect-2").locator(".xtick").all_text_contents() == [
        *("setosa", "versicolor", "virginica")
    ]
    visitor.field("inputs").get_by_role("checkbox").first.check()
    assert "inputs=3,5,2" in unquote(visitor.settle().page.url)
    visitor.field("inputs").get_by_role("checkbox").first.uncheck()
    visitor.settle()
    assert [cells[-1] for cells in visitor.table("columns").values()] == [
        *("target", "", "input", "", "input")
    ]
    visitor.set("target", 5)
    visitor.page.get_by_text("is text with 3 classes").wait_for()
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
    assert "support 1 hidden unit." in verdict(visitor)
    assert "59 rows used, 3 left out" in verdict(visitor)
    assert visitor.table("columns")["Coût €"] == ["number", "1", "target"]
    assert "or the target: row 8" in visitor.text() and "Left out row 64" in visitor.text()
    assert "Dur" not in visitor.page.url

    monkeypatch.chdir(tmp_path)
    Path("relevé.csv").write_bytes(content)
    with pytest.warns(core.TableWarning):
        assert_sample_gives_the_screen(visitor)

    visitor.set("stray", 0).view("question").wait_for()
    assert "133 rows used" in verdict(visitor.click("Forget"))


def test_pasted_noise_has_no_structure(visit):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 2)), columns=["a", "b"])
    visitor = visit("/your-data", width=390).click("Paste cells")
    visitor.page.get_by_label("Cells copied").fill(noise.to_csv(sep="\t", index=False))
    visitor.click("Read the cells")
    assert "support no structure" in verdict(visitor)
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
    assert r"{\$}a{\$}" in latex and r"{\textbackslash}" in latex
    for control in (button(visitor, "CSV", "first-rows"), button(visitor, "rows and predictions")):
        header = next(csv.reader(io.StringIO(visitor.download(control).decode("utf-8-sig"))))
        assert header[header.index(HOSTILE[0]) :][:4] == [*HOSTILE[:2], "'=1+1", HOSTILE[3]]

    monkeypatch.chdir(tmp_path)
    Path("**a**'.csv").write_bytes(content)
    assert assert_sample_gives_the_screen(visitor).inputs == HOSTILE[:3]


def test_a_network_saves_and_loads_and_bad_files_change_nothing(visit):
    visitor = visit("/your-data", height=TALL)
    saved = visitor.download(button(visitor, "Save the network"))
    rows = pd.read_csv(io.BytesIO(visitor.download(button(visitor, "rows and predictions"))))
    assert core.load_network(saved).predict(rows["time_ms"]) == pytest.approx(rows["prediction"])

    upload(visitor, "network.json", saved, "regressor")
    table, before = visitor.table("loaded"), verdict(visitor)
    assert table["Loaded"] == table["Supported here"] and float(table["Loaded"][-1]) == 0
    for content, reason in [
        (saved[:-9], "is not JSON"),
        (core.network_to_json(core.MLP.random([1, 1])).encode(), "holds a multilayer perceptron"),
        (core.network_to_json(core.random_teacher(1, 2)).encode(), "takes 2 inputs"),
    ]:
        upload(visitor, "other.json", content, "regressor")
        assert reason in visitor.text()
        assert (visitor.table("loaded"), verdict(visitor)) == (table, before)
    assert "no column 'time_ms'" in visitor.set("table", "weight_loss").text()


def test_a_saved_network_takes_columns_by_name_or_says_that_it_cannot(visit):
    frame = one_step(60, ("dose", "age", "y")).assign(age=lambda frame: -frame["age"])
    named = core.analyse(frame, max_units=1).model
    swapped = frame[["age", "dose", "y"]].to_csv(index=False).encode()
    visitor = upload(visit("/your-data?max_units=1", height=TALL), "swapped.csv", swapped)
    upload(visitor, "named.json", core.network_to_json(named).encode(), "regressor")
    error = np.sqrt(np.mean((frame["y"] - named.predict(frame)) ** 2))
    assert float(visitor.table("loaded")["Loaded"][2]) == pytest.approx(error, rel=1e-3)
    assert "matched by name" in visitor.text()

    old = Path(__file__).with_name("saved") / "regressor_version_1.json"
    upload(visitor, "old.json", old.read_bytes(), "regressor")
    assert "by position" in visitor.text() and "Here they are “age” and “dose”" in visitor.text()
    assert "was loaded for another table" in visitor.set("table", "motorcycle").text()

    upload(visitor, "new.csv", frame[["age", "dose"]][:3].to_csv(index=False).encode())
    upload(visitor, "named.json", core.network_to_json(named).encode(), "regressor")
    rows = pd.read_csv(io.BytesIO(visitor.download(button(visitor, "rows and predictions"))))
    assert list(rows["loaded network’s prediction"]) == pytest.approx(named.predict(frame[:3]))


def test_unusable_tables_get_a_reason(visit):
    visitor = visit("/your-data?table=own")
    assert "Upload a file or paste cells" in visitor.text()
    for content, reason in [
        (b"PK\x03\x04broken", "damaged"),
        (b"x\n1\n2\n", "one column"),
        (b"x,y\n1,2\n2,3\n3,5\n", "Too few rows"),
        (b"x,y\n1,2\n2,2\n3,2\n", "“y” (constant)"),
        (b"x,y\n1,2\n2,3\n3,5\n4,4\n5,9\n6,8\n7,12\n", "too few rows"),
    ]:
        assert reason in upload(visitor, "t.csv", content).text()


def test_a_workbook_asks_for_its_sheet(visit):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        one_step(40).to_excel(book, sheet_name="<i>a", index=False)
        one_step(50).to_excel(book, sheet_name="b", index=False)
    visitor = upload(visit("/your-data", height=TALL), "book.xlsx", file.getvalue())
    assert "40 rows used" in verdict(visitor.click("Sheet <i>a"))
    assert "50 rows used" in verdict(visitor.set("sheet", 2))
