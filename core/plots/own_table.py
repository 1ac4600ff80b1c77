"""A user's own table as a file again, with columns added."""

import pandas as pd
import pyarrow.compute as pc

from ..tables.cells import Grid
from ..tables.reader import Table, column_type
from ..tables.spellings import EMPTY, WORD
from .exports import as_text, spelt, write_csv


def as_it_came(table: Table, grid: Grid, added: pd.DataFrame) -> bytes:
    """The cells of a text file as they were written, with its separator and decimal mark.

    `added` is indexed like the table's frame, and may lack rows.
    """
    rows, columns = grid.numbers.searchsorted(table.frame.index), []
    for name, position in table.positions.items():
        cells = grid.column(position, rows)
        text = pd.Series(pc.if_else(cells.kinds == EMPTY, "", cells.text), dtype="str", name=name)
        is_text = (cells.kinds == WORD) | (column_type(table.frame[name]) == "text")
        columns.append(text.mask(is_text, text[is_text].map(as_text)))
    decimal = table.decimal or ("," if table.separator == ";" else ".")
    added = added.reindex(table.frame.index).reset_index(drop=True)
    columns += [spelt(column, decimal) for _, column in added.items()]
    if table.separator == " ":  # where an empty cell would leave no trace
        columns = [column.replace("", "NA") for column in columns]
    return write_csv(columns, table.separator)
