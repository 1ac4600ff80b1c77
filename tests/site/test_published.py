import io

import numpy as np
import pandas as pd
import pytest

import core
from core.plots.published import table_samples
from core.recurrent.published import PRINTED
from ui.labs.published.tasks import Recompute


@pytest.mark.parametrize("link", ["/published", "/published?present=1"])
def test_the_seed_and_the_first_table_fit_a_projector(visit, link):
    lab = visit(link)
    for part in (lab.field("seed"), lab.view("table-g")):
        box = part.bounding_box()
        assert box["y"] + box["height"] <= 768


def test_the_histograms_are_no_wider_than_they_are_high_on_a_projector(visit):
    lab = visit("/published")
    for key in ("potentials-g-2", "activations-g-6"):
        area = lab.view(key).locator(".nsewdrag").bounding_box()
        assert area["height"] >= max(area["width"], 200)


def test_the_downloads_are_whole_and_hold_each_tables_sample_once(visit):
    lab = visit("/published")
    for format in ("CSV", "LaTeX"):
        text = lab.download(lab.view("table-g").get_by_role("button", name=format)).decode()
        assert all(part in text for part in ("1.5085", "1.2221", "1.1386", "likely misprint"))
    sheet = lab.download(lab.page.locator(".whole").get_by_role("button", name="SVG").first)
    assert all(f"{u_or_x} at g = {g}" in sheet.decode() for u_or_x in "ux" for g in (2, 4, 6))
    rows = lab.download(lab.page.get_by_role("button", name="Download the tables"))
    samples = pd.read_csv(io.BytesIO(rows)).groupby(["g", "theta_bar"])
    assert samples.size().to_dict() == dict.fromkeys(PRINTED, 10_000)
    expected = core.simulate(core.RandomNetwork(g=4, theta_bar=0.2)).x.ravel()
    np.testing.assert_allclose(samples.get_group((4, 0.2)).x, expected, atol=1e-12)


def test_the_download_simulates_nothing_in_the_server(monkeypatch):
    first = next(Recompute(0).run())
    monkeypatch.delattr(core, "simulate")
    assert table_samples([first]).u.tolist() == first.sample.u.ravel().tolist()
