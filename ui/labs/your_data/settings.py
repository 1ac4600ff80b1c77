"""The page's settings. A link gives columns by position, so that it reveals nothing of a table."""

from collections.abc import Mapping
from typing import Any

from core.analysis.steps import MOST_UNITS
from core.limits import SEED, Range
from core.tables.limits import MAX_COLUMNS, MAX_LINES
from ui.kit.fields import Choice, Number, Text, Toggle
from ui.kit.session import session
from ui.kit.settings import Settings

OWN = "own"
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


# What belongs to one table, at its defaults: target 0 and inputs None are chosen by the analysis.
NEW_TABLE = {"target": 0, "inputs": None, "log": False, "without": (), "keep_codes": False}


class _Target(Number):
    def implies(self, value: int) -> dict[str, Any]:
        return {"log": False, "without": ()}  # remedies for the last target


def _places(label: str, default: tuple[int, ...] | None, most: int) -> Text:
    """A list of columns or rows, counted from 1."""

    def read(text: str) -> tuple[int, ...] | None:
        if text == "auto":
            return default
        words = dict.fromkeys(filter(None, text.split(",")))
        return tuple(Range(1, most, whole=True).check_int("a place", int(word)) for word in words)

    def write(places: tuple[int, ...] | None) -> str:
        return "auto" if places is None else ",".join(map(str, places))

    return Text(label, default, read, write)


class Upload:
    """The visitor's file, which also holds their share of the uploads' memory."""

    source: Any = None
    has_changed = False
    choices: Mapping[str, Any] = NEW_TABLE  # their columns, while they look at a sample


class _Settings(Settings):
    def update(self, **changes: Any) -> None:
        upload, was_own = session().own(Upload), self["table"] == OWN
        if was_own:
            upload.choices = {name: self[name] for name in NEW_TABLE}
        elif changes.get("table") == OWN:
            changes = {**upload.choices, **changes}
        super().update(**changes)


def _private() -> str:
    return "your own table" if SETTINGS["table"] == OWN and session().own(Upload).source else ""


SETTINGS: Settings = _Settings(
    "your-data",
    _private,
    table=Choice("Table", "motorcycle", TABLES, dict.fromkeys(TABLES, NEW_TABLE)),
    target=_Target("Target y", 0, Range(0, MAX_COLUMNS, whole=True)),
    inputs=_places("Inputs x", None, MAX_COLUMNS),
    log=Toggle("Fit the logarithm of y", False),
    without=_places("Rows to leave out", (), MAX_LINES),
    keep_codes=Toggle("Fit codes such as −999 as values", False),
    max_units=Choice(
        "Most units M",
        "auto",
        {"auto": "As needed"} | {str(k): str(k) for k in range(1, MOST_UNITS + 1)},
    ),
    bootstrap=Toggle("Bootstrap the choice of k̂", False),
    seed=Number("Seed", 0, SEED, help="For the fits' starting points and the held-out rows."),
)
