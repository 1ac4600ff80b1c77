"""How large a table may be."""

from ..limits import InputError, Range

MAX_MEGABYTES = 30
MAX_UNPACKED_MEGABYTES = 250
MAX_ROWS = 250_000
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
MAX_LINES = 2 * MAX_ROWS + 1_000  # room for a title, and for an empty line after every row

ROW_NUMBER = Range(0, MAX_LINES, whole=True)


def check_unpacked(size: int) -> int:
    if size > MAX_UNPACKED_MEGABYTES * 2**20:
        raise InputError(f"The file unpacks to more than {MAX_UNPACKED_MEGABYTES} MB, the limit.")
    return size


def check_extent(rows: int, columns: int, *, with_margins: bool = True) -> None:
    """Refuse a rectangle before memory is spent on it. Margins hold the names, titles and notes."""
    if rows > (MAX_LINES if with_margins else MAX_ROWS):
        raise InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")
    if columns > MAX_COLUMNS + 10 * with_margins:
        raise InputError(f"The table spans {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
    if rows * columns > MAX_CELLS * (1.5 if with_margins else 1):
        extent = f"The table spans {rows:,} rows and {columns:,} columns"
        raise InputError(f"{extent}; the limit is {MAX_CELLS:,} cells, empty ones included.")
