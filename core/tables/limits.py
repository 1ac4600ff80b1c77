"""How large a table may be."""

from ..limits import InputError, Range

MAX_MEGABYTES = 30
MAX_UNPACKED_MEGABYTES = 250
MAX_ROWS = 250_000
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
MAX_LINES = 2 * MAX_ROWS + 1_000  # room for a title, and for an empty line after every row
MAX_CATEGORIES = 12  # values of a text column that serves as an input or as classes

HEADER_ROW = Range(0, MAX_ROWS, whole=True)

TOO_MANY_ROWS = f"The table has more than {MAX_ROWS:,} rows, which is the limit."


def check_extent(lines: int, columns: int) -> None:
    """Refuse a rectangle of cells before any memory is spent on it."""
    if lines > MAX_LINES:
        raise InputError(f"{TOO_MANY_ROWS} It reaches row {lines:,}.")
    if columns > MAX_COLUMNS:
        raise InputError(f"The table spans {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
    if lines * columns > MAX_CELLS:
        raise InputError(
            f"The table spans {lines:,} rows and {columns:,} columns; "
            f"the limit is {MAX_CELLS:,} cells, empty ones included."
        )
