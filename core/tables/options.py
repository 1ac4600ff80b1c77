"""What a reader may be told about a file, and what it notes or asks when the file does not say."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypedDict

from ..limits import InputError, check_choice
from .limits import ROW_NUMBER

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
ROW_NAMES = "row names"  # for a first column that has no name, as R writes it
_ALLOWED = {"separator": [*SEPARATORS], "decimal": [".", ","], "stray": ["error", "missing"]}
_ALLOWED["long_rows"] = ["row_names", "keep", "skip"]


class Options(TypedDict, total=False):
    """Each is found from the file when left out. See docs/your-data.md."""

    encoding: str
    separator: str
    sheet: str
    header_row: int  # counted from 1, as in a spreadsheet; 0 for none
    first_row: int
    last_row: int
    keep_footer: bool
    long_rows: Literal["row_names", "keep", "skip"]
    decimal: Literal[".", ","]
    day_first: bool
    text_columns: Sequence[str]
    number_columns: Sequence[str]
    stray: Literal["error", "missing"]


@dataclass(frozen=True)
class Note:
    """Something the reader did or noticed. A `warning` is one that could change a result."""

    text: str
    warning: bool = False
    choices: dict[str, Options] = field(default_factory=dict)  # other readings, if there are any


class AmbiguousTableError(InputError):
    """A file that reads in several ways. `choices` gives the options for each reading."""

    def __init__(self, cause: str, choices: dict[str, Options]) -> None:
        super().__init__(cause, choices)
        self.cause, self.choices = cause, choices

    def __str__(self) -> str:
        spelt = (", ".join(f"{k}={v!r}" for k, v in each.items()) for each in self.choices.values())
        fixes = map("{} ({})".format, self.choices, spelt)
        return f"{self.cause} Choose: {'; '.join(fixes)}."


def check_options(options: Options) -> None:
    for name, value in options.items():
        check_choice("option", name, Options.__annotations__)
        if name.endswith("_row"):
            ROW_NUMBER.check(name, value)  # type: ignore[arg-type]
        if name.endswith("_columns") and isinstance(value, str):
            raise InputError(f"{name} must be a list of column names.")
        if name in _ALLOWED and value not in _ALLOWED[name]:
            raise InputError(f"{name} must be one of {_ALLOWED[name]}, not {value!r}.")
