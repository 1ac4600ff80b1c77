"""The manual's examples run, and it names the whole public interface."""

import inspect
import re

import core
from tests.harness import ROOT, run_sample


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = run_sample("".join(blocks("python.md", "python")))
    assert "Column “Coût” has “perdu” in row 5" in names["printed"]


def test_every_public_name_is_on_the_python_page():
    text = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    public = [n for n, value in vars(core).items() if n[0] != "_" and not inspect.ismodule(value)]
    assert [name for name in public if not re.search(rf"[`.]{name}\b", text)] == []


def test_the_documented_file_is_what_is_saved():
    (text,) = blocks("your-data.md", "json")
    assert core.network_to_json(core.load_network(text.encode())) == text
