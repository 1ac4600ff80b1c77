"""The example notebooks run, in a real kernel, on the installed package."""

import json

import pytest

from tests.harness import ROOT

NOTEBOOKS = sorted((ROOT / "examples").glob("*.ipynb"))


def test_each_lab_has_a_notebook_without_stored_outputs():
    cells = [cell for path in NOTEBOOKS for cell in json.loads(path.read_bytes())["cells"]]
    assert len(NOTEBOOKS) == 3 and not any(cell.get("outputs") for cell in cells)


@pytest.mark.outside
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_shows_tables_and_figures(path, installed, tmp_path, monkeypatch):
    import nbclient
    import nbformat

    monkeypatch.setenv("PYTHONPATH", str(installed))
    notebook = nbclient.execute(nbformat.read(path, as_version=4), cwd=str(tmp_path), timeout=600)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    kinds = {kind for output in outputs for kind in output.get("data", ())}
    assert {"text/html", "application/vnd.plotly.v1+json"} <= kinds
    assert not any("Warning" in output.get("text", "") for output in outputs)
