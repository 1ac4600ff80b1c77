"""Bringing a table to /your-data, mending how it is read, and taking it away again."""

import pytest

from tests.your_data.steps import one_step, upload

TALL = 2600  # every panel is on screen


def verdict(visitor):
    return visitor.view("verdict").inner_text()


def roles(visitor):
    return [cells[-1] for cells in visitor.table("columns").values()]


def point(visitor, name):
    visitor.page.get_by_role("button", name=name, exact=True).click()
    return visitor.settle()


def paste(visitor, text):
    visitor.click("Paste cells")
    visitor.page.get_by_label("Cells copied").fill(text)
    visitor.click("Read the cells")
    visitor.page.keyboard.press("Escape")
    return visitor.settle()


def test_pointing_at_rows_mends_a_reading(visit):
    lines = one_step(30).to_csv(index=False).splitlines()
    content = "\n".join(["<b>1</b>,2", lines[0], "0,0", *lines[1:], "see,5", "9,9"]).encode()
    visitor = upload(visit("/your-data", height=TALL), "log.dat", content)
    assert "A question about log.dat" in visitor.view("question").inner_text()
    assert visitor.page.locator(".notice.warning").count() == 0
    assert "<b>1</b>" in visitor.view("file-rows").inner_text()

    assert "31 rows used" in verdict(visitor.click("The data ends at row 33"))
    assert "30 rows used" in verdict(point(visitor, "Row 4 is the first row of data"))
    assert "28 rows used" in verdict(point(visitor, "Row 31 is the last row of data"))
    assert visitor.view("file-rows").locator("[aria-pressed=true]").count() == 3
    assert list(visitor.table("columns")) == ["x", "y"]
    assert "28 rows used" in verdict(visitor.set("header_row", 0))
    assert list(visitor.table("columns")) == ["column 1", "column 2"]
    assert "give a row’s number" in visitor.set("first_row", "top").text()

    assert "no rows of data" in point(visitor, "Row 35 holds the names").text()
    point(visitor, "Row 35 holds the names").view("question").wait_for()


def test_ones_own_table_survives_an_empty_paste_and_a_look_at_a_sample(visit):
    content = one_step(40, "abcy").to_csv(index=False).encode()
    visitor = upload(visit("/your-data?max_units=1", height=TALL), "mine.csv", content)
    visitor.set("target", 1).field("inputs").get_by_label("c", exact=True).uncheck()
    chosen = roles(visitor.settle())
    assert chosen == ["target", "input", "", "input"]

    assert "mine.csv" in verdict(paste(visitor, " \n")) and "The box is empty" in visitor.text()
    assert "Iris" in verdict(visitor.set("table", "iris"))
    assert roles(visitor.set("table", "own")) == chosen

    upload(visitor, "next.csv", content)
    assert roles(visitor) == ["input", "input", "input", "target"]


@pytest.mark.parametrize("first_is", ["arriving", "being fitted"])
def test_a_second_file_replaces_the_first_over_a_slow_link(visit, first_is):
    visitor = visit("/your-data", height=TALL)
    link = visitor.context.new_cdp_session(visitor.page)
    link.send("Network.enable")
    slow = {"offline": False, "latency": 200, "downloadThroughput": -1, "uploadThroughput": -1}
    link.send("Network.emulateNetworkConditions", slow)

    def send(name, table):
        file = {"name": name, "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}
        visitor.page.locator('[class*="st-key-upload-table"] input').last.set_input_files(file)

    with visitor.page.expect_response(lambda response: response.request.method == "PUT"):
        send("first.csv", one_step(20_000, "abcy"))
    if first_is == "being fitted":
        visitor.field("target").locator("option:text-is('c')").wait_for(state="attached")
    send("second.csv", one_step(50, "uv"))
    visitor.page.get_by_text("second.csv: 50 rows used").wait_for(timeout=60_000)
    assert roles(visitor.settle()) == ["input", "target"]
    assert visitor.page.get_by_test_id("stException").count() == 0
    # A file may arrive in the same tick as a panel's request. Any panel then reruns the page.
    visitor.faults[:] = [fault for fault in visitor.faults if "fragmentIds" not in fault]


def test_downloads_in_a_french_browser(visit):
    def download(name, view=None):
        scope = visitor.view(view) if view else visitor.page
        content = visitor.download(scope.get_by_role("button", name=name))
        return content.decode("utf-8-sig").splitlines()

    visitor = visit("/your-data", height=TALL, locale="fr-FR")
    names, first, *_ = download("CSV", "first-rows")
    assert names.startswith("Row;time_ms;acceleration_g") and first.startswith("2;2,4;0;")
    assert download("rows and predictions")[1].startswith("2,4;0;")

    rows = [f"{i:03}\t0{1 + i % 9}/02/2024\t{x}\t{y} kg" for i, x, y in one_step(40).itertuples()]
    upload(visitor, "own.tsv", "\n".join(["id\tday\tx\ty", *rows]).encode())
    visitor.click("Day first")
    assert visitor.table("columns")["day"][0] == "date"
    names, *lines = download("rows and predictions")
    assert names == "id\tday\tx\ty\tprediction\tresidual\t90% interval, low\t90% interval, high"
    assert [line.rsplit("\t", 4)[0] for line in lines] == rows and "," not in lines[0]


@pytest.mark.slow
def test_a_long_table_with_text_columns_is_accepted(visit):
    table = one_step(200_000).assign(**{f"t{i}": "abc" for i in range(20)})
    content = table.to_csv(index=False).encode()
    visitor = upload(visit("/your-data?max_units=1", height=TALL), "long.csv", content)
    assert "200,000 rows used" in verdict(visitor)
