"""Streamlit would cost each worker memory, for nothing."""

import pickle
import subprocess
import sys

import pandas as pd

from tests.harness import ROOT
from ui.site.own_table import OwnTable


def test_no_task_and_no_table_brings_streamlit_into_a_worker():
    tasks = [f"ui.labs.{path.parent.name}.tasks" for path in ROOT.glob("ui/labs/*/tasks.py")]
    frame = pd.DataFrame({"x": [1.0, 2.0], "y": [3.0, 4.0]})
    code = (
        f"import pickle, sys, ui.compute.worker, {', '.join(tasks)}\n"
        "print(pickle.load(sys.stdin.buffer).value.target, 'streamlit' in sys.modules)"
    )
    sent = pickle.dumps(OwnTable("table.csv", frame, "key", "", frame).private)
    printed = subprocess.check_output([sys.executable, "-c", code], input=sent, cwd=ROOT)
    assert printed.split() == [b"y", b"False"]
