"""Exports that go on a slide as they are, and pages on paper."""

import io
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from pylatexenc.latexencode import get_builtin_uni2latex_dict

from core.plots.latex import to_latex
from ui.labs.backprop.settings import SETTINGS as STEPPER
from ui.site.pages import SECTIONS

LABS = [f"/{page.path}" for lab, pages in SECTIONS.items() if lab for page in pages]
# What sticks out of the paper's width, or is hidden in a box that scrolls.
CUT = """() => [...document.querySelectorAll('.card, .card :is(.main-svg, table, .body > *)')]
  .filter(node => node.checkVisibility() && (node.getBoundingClientRect().right > innerWidth + 1
    || node.getBoundingClientRect().right
      > node.closest('.card').getBoundingClientRect().right + 1))
  .map(node => node.closest('.card').dataset.view)"""


def run(*command, folder):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} was not found. .ci/run shows how to get it.")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    return done.stdout


def compiled_text(latex, folder):
    (folder / "a.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{latex}\end{{document}}"
    )
    run("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "a.tex", folder=folder)
    return run("pdftotext", "a.pdf", "-", folder=folder)


def test_exports_say_what_they_show(visit):
    tab = visit("/ensemble?g=6&seed=7")
    with tab.page.expect_download() as download:
        tab.view("activations").get_by_role("button", name="SVG").click()
    assert download.value.suggested_filename == "activations_seed=7_g=6.svg"
    words = " ".join(ElementTree.parse(Path(download.value.path())).getroot().itertext())
    for expected in ("Activations x", "mean field", "Gain g = 6", "Seed = 7", "σ_J = 1"):
        assert expected in words
    csv = tab.download(tab.view("moments").get_by_role("button", name="CSV"))
    first = pd.read_csv(io.BytesIO(csv)).iloc[0]
    assert first["Table"].startswith("Moments of x")
    assert "Seed = 7" in first["Settings"]


@pytest.mark.outside
def test_any_text_compiles_as_latex(tmp_path):
    signs = "".join(map(chr, sorted({*get_builtin_uni2latex_dict(), *range(0x250)})))
    rows = [[signs[start : start + 20]] for start in range(0, len(signs), 20)]
    rows += [["[1]"], ["*"], [r"\input{secret}"], ["两个 θ̄ k̂ \u0304 10⁻⁶ « τ Ω » %\u0302"]]
    assert "Title" in compiled_text(to_latex(["name"], rows, "Title", ["a%note"]), tmp_path)


@pytest.mark.outside
def test_every_table_of_every_page_compiles_as_latex(visit, tmp_path):
    links = LABS + [f"/backprop?preset={name}" for name in STEPPER.fields["preset"].options]
    tab, tables = visit("/_stcore/health", settle=False, height=4000, reduced_motion="reduce"), []
    for link in links:
        page = tab.open(link).page
        page.evaluate(
            "document.querySelectorAll('details:not([open]) > summary').forEach(s => s.click())"
        )
        for button in (
            tab.settle().page.locator('.card [aria-label="Download as LaTeX"]:visible').all()
        ):
            tables.append(tab.download(button).decode())
    assert len(tables) > len(links)
    assert all("Neurarium" in table for table in tables)
    assert "Kurtosis" in compiled_text("\n\n".join(tables), tmp_path)


@pytest.mark.outside
@pytest.mark.parametrize("link", ["/", "/lessons", *LABS])
def test_a_page_prints_on_a4_without_controls_and_with_nothing_cut(visit, link, tmp_path):
    tab = visit(link, reduced_motion="reduce")
    titles = tab.page.locator(".card .title:visible").all_inner_texts()
    tab.page.pdf(path=tmp_path / "page.pdf", prefer_css_page_size=True)
    printed = run("pdftotext", "page.pdf", "-", folder=tmp_path)
    assert "(A4)" in run("pdfinfo", "page.pdf", folder=tmp_path)
    assert not re.search("PNG|Share\n|More settings|Reproduce in Python", printed)
    assert all(word in printed for title in titles for word in re.findall("[a-eg-z]{5,}", title))
    assert link != "/lessons" or "7. One network" in printed.partition("Explanations")[2]

    tab.page.emulate_media(media="print")
    tab.page.set_viewport_size({"width": 688, "height": 1000})  # A4, less its margins
    assert tab.page.evaluate(CUT) == []
    assert tab.page.locator(":is(.field input, select, textarea, button):visible").count() == 0
