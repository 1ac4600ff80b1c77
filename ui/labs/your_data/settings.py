"""The page's settings. A link gives columns by position, so that it reveals nothing of a table."""

from core.limits import SEED, Range
from core.tables.limits import MAX_COLUMNS
from ui.kit.fields import Choice, Number, Slider, Text
from ui.kit.settings import Settings

OWN = "own"
MAX_UNITS = Range(1, 10, whole=True)
_POSITION = Range(1, MAX_COLUMNS, whole=True)
TABLES = {
    "motorcycle": "Motorcycle crash",
    "weight_loss": "Weight loss",
    "iris": "Iris flowers",
    OWN: "Your own table",
}
CREDITS = {
    "motorcycle": "Silverman (1985), as distributed with R’s MASS",
    "weight_loss": "T. Davies, in Venables and Ripley’s MASS",
    "iris": "Anderson’s measurements, published by Fisher (1936)",
}


def _read_positions(text: str) -> tuple[int, ...] | None:
    if text == "auto":
        return None
    words = dict.fromkeys(filter(None, text.split(",")))
    return tuple(_POSITION.check_int("a column's position", int(word)) for word in words)


def _write_positions(positions: tuple[int, ...] | None) -> str:
    return "auto" if positions is None else ",".join(map(str, positions))


SETTINGS = Settings(
    "your-data",
    table=Choice(
        "Table", "motorcycle", TABLES, {name: {"target": 0, "inputs": None} for name in TABLES}
    ),
    target=Number("Target y", 0, Range(0, MAX_COLUMNS, whole=True)),  # 0: chosen by the page
    inputs=Text("Inputs x", None, _read_positions, _write_positions),
    max_units=Slider("Most units M", 6, MAX_UNITS),
    seed=Number("Seed", 0, SEED, help="For the fits' starting points and the held-out rows."),
)
