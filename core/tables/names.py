"""The columns' names, and what becomes of rows that have more or fewer cells than names."""

from collections import Counter
from itertools import compress

import numpy as np

from ..limits import InputError, name_rows, quoted
from .layout import Layout
from .options import ROW_NAMES, AmbiguousTableError, Note, Options
from .spellings import NUMBER


def name_columns(layout: Layout) -> dict[str, int]:
    """Each column that has values, with its position in the grid."""
    kinds, notes = layout.grid.kinds, layout.notes
    names = layout.names(layout.header) if layout.header >= 0 else [""] * layout.width
    names = _fit_rows(layout, names) if layout.grid.separator else names
    has_values = np.array([column[layout.rows].any() for column in kinds.T])
    if layout.header < 0:
        notes.append(Note("No row of names was found, so the columns are numbered."))
    if empty := [quoted(name) for name in compress(names, ~has_values) if name]:
        notes.append(Note(f"Left out, having no values: {', '.join(empty)}.", True))
    kept = compress(names + [""] * len(has_values), has_values)
    names = [" ".join(name.split()) or f"column {i}" for i, name in enumerate(kept, 1)]
    taken, seen = set(names), Counter[str]()
    for position, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while (renamed := f"{name} ({seen[name]})") in taken:
                seen[name] += 1
            names[position] = renamed
            notes.append(Note(f"A repeated name became {quoted(renamed)}."))
    return dict(zip(names, np.flatnonzero(has_values).tolist(), strict=True))


def _fit_rows(layout: Layout, names: list[str]) -> list[str]:
    """Cells beyond the names mean that a row has slipped; a short row only lacks its end."""
    grid, rows, answer = layout.grid, layout.rows, layout.options.get("long_rows")
    is_long = np.asarray(grid.kinds[rows, len(names) :].any(axis=1))
    one_short = is_long.any() and layout.width == len(names) + 1
    named = max((i + 1 for i, name in enumerate(names) if name), default=len(names))
    spills = (grid.kinds[rows, named:] == NUMBER).any(axis=1)
    has_points = ("." in "".join(layout.in_values(row)) for row in rows[:100])
    if answer == "row_names" or (one_short and not answer and _has_row_names(layout)):
        names = [ROW_NAMES, *names]
    elif answer == "skip":
        layout.leave_out(is_long, "too many cells")
    elif not answer and grid.separator == "," and spills.mean() > 0.5 and not any(has_points):
        raise InputError(
            f"There are more cells in {name_rows(grid.numbers[rows[spills]].tolist())} than names: "
            "values lie under empty names. If decimal commas have split the numbers, save the "
            "table with semicolons. If not, choose to keep long rows (option long_rows)."
        )
    elif not answer and is_long.any():
        choices = {"Keep them, in columns with no name": Options(long_rows="keep")}
        if one_short:
            choices["The first column labels the rows"] = Options(long_rows="row_names")
        if not is_long.all():
            choices["Leave out these rows"] = Options(long_rows="skip")
        where = name_rows(grid.numbers[rows[is_long]].tolist())
        cause = f"The table has {len(names)} columns, but there are more cells in {where}."
        raise AmbiguousTableError(cause, choices)
    is_short = grid.lengths[layout.rows] <= np.flatnonzero(layout.used[: len(names)]).max(initial=0)
    if layout.is_spaced:  # an empty cell leaves no trace, so the others cannot be placed
        layout.leave_out(is_short, "too few cells")
    elif short := grid.numbers[layout.rows[is_short]].tolist():
        text = f"Too few cells in {name_rows(short)}: the last columns count as missing there."
        layout.notes.append(Note(text, True))
    return names


def _has_row_names(layout: Layout) -> bool:
    """R writes them, quoted or not, with no name above them."""
    labels = layout.grid.column(0, layout.rows).text
    counts = [labels[0].as_py(), labels[-1].as_py()] == ["1", str(len(labels))]
    is_plain = layout.grid.separator in " \t" and (counts or not layout.of_values[0])
    return len(labels.unique()) == len(labels) and (layout.grid.starts_quoted or is_plain)
