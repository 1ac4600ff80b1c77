"""What a reader may be told about a file, and how it asks when the file does not say."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from ..limits import InputError, check_choice
from .limits import HEADER_ROW

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma"}


class Options(TypedDict, total=False):
    """Each is found from the file when left out. See docs/your-data.md."""

    encoding: str
    separator: str
    sheet: str
    header_row: int  # counted from 1, as in a spreadsheet; 0 for none
    keep_footer: bool
    decimal: Literal[".", ","]
    day_first: bool
    text_columns: Sequence[str]
    number_columns: Sequence[str]
    stray: Literal["error", "missing"]


class AmbiguousTableError(InputError):
    """A file that reads in several ways. `choices` gives the options for each reading."""

    def __init__(self, cause: str, choices: dict[str, Options]) -> None:
        super().__init__(cause, choices)
        self.cause, self.choices = cause, choices

    def __str__(self) -> str:
        fixes = (
            f"{reading} ({', '.join(f'{name}={value!r}' for name, value in options.items())})"
            for reading, options in self.choices.items()
        )
        return f"{self.cause} Choose: {'; '.join(fixes)}."


def check_options(options: Options) -> None:
    for name in options:
        check_choice("option", name, Options.__annotations__)
    if options.get("separator", ",") not in SEPARATORS:
        raise InputError(f"separator must be one of {list(SEPARATORS)}.")
    if options.get("decimal", ".") not in (".", ","):
        raise InputError("decimal must be '.' or ','.")
    for name in ("text_columns", "number_columns"):
        if isinstance(options.get(name), str):
            raise InputError(f"{name} must be a list of column names.")
    check_choice("stray", options.get("stray", "error"), ("error", "missing"))
    HEADER_ROW.check("header_row", options.get("header_row", 0))
