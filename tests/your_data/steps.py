"""What a visitor does on the page."""

import numpy as np
import pandas as pd


def upload(visitor, name, content, key="table"):
    box = visitor.page.locator(f'[class*="st-key-upload-{key}-"]').last
    box.scroll_into_view_if_needed()
    visitor.settle()
    before = box.get_attribute("class")
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    box.locator("input[type=file]").set_input_files(file)
    widget = next(word for word in before.split() if word.startswith("st-key-upload-"))
    visitor.page.locator(f".{widget}:visible").first.wait_for(state="detached", timeout=60_000)
    return visitor.settle()


def one_step(rows, names=("x", "y")):
    """A table that one hidden unit explains, in awkward units."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, len(names) - 1))
    y = 300 * np.tanh(2 * x.sum(axis=1)) + rng.normal(5000, 30, rows)
    return pd.DataFrame(np.column_stack([1e6 + 10 * x, y]).round(2), columns=list(names))
