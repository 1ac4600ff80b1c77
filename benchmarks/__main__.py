"""`python -m benchmarks [name …]` runs the named benchmarks, or all of them, one after another."""

import subprocess
import sys

NAMES = (
    *("ensemble", "error_bars", "dynamics", "backprop", "backprop_browser"),
    *("selection", "selection_page", "verdicts", "tables", "uploads", "pages", "changes"),
)

for name in sys.argv[1:] or NAMES:
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
