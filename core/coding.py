"""How the columns of a raw table become a model's numbers, and its output a value of the target.

A `Coding` is decided once, on the rows that are fitted, and then stays with the model. So another
table is coded alike, whatever the order of its columns, its first date or its categories.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import is_hashable, is_string_dtype

from .arrays import Array, finite_array, real_array
from .limits import InputError, Range, check_choice, quoted

Values: TypeAlias = "pd.Series[Any]"

KINDS = ("number", "date", "duration", "category")
MAX_CATEGORIES = 12  # values of a text column that serves as an input or as classes

_SECONDS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86_400}
_KIND_OF_TYPE = {  # by pandas' name for what a column holds; anything else is a category
    **dict.fromkeys(("floating", "integer", "mixed-integer-float", "decimal", "boolean"), "number"),
    **dict.fromkeys(("datetime64", "datetime", "date", "period"), "date"),
    **dict.fromkeys(("timedelta64", "timedelta", "time"), "duration"),
}


def kind_of(values: Values) -> str:
    """One of `KINDS`. A time of day is the duration since midnight."""
    return _KIND_OF_TYPE.get(pd.api.types.infer_dtype(values.dropna()), "category")


def check_cells(values: Values) -> None:
    """Refuse a list, a dict or an array in a cell: it is a value of none of `KINDS`."""
    if kind_of(values) == "category" and not is_string_dtype(values):
        for row, cell in values.items():
            if not is_hashable(cell):
                raise InputError(
                    f"Column {quoted(values.name)} has several values in one cell, in row {row}: "
                    "each cell must hold one number, date or text."
                )


@dataclass(frozen=True)
class Column:
    """One column of a raw table, and the numbers that stand for it."""

    name: str
    kind: str = "number"
    unit: str = ""  # of a number, as its file stated it; of a duration, what it is counted in
    origin: str = ""  # a date is counted in days since this ISO date
    categories: tuple[str, ...] = ()  # each but the first becomes a 0/1 column
    missing_codes: tuple[float, ...] = ()  # numbers that stand for a missing value
    log_shift: float | None = None  # if given, the model sees z = log(value + log_shift) …
    log_factor: float = 1.0  # … and z is read back as log_factor·exp(z) − log_shift
    bounds: tuple[float, ...] = ()  # if given, the lowest and the highest prediction

    def __post_init__(self) -> None:
        check_choice("kind", self.kind, KINDS)
        vars(self)["categories"] = tuple(self.categories)
        for name in ("missing_codes", "bounds"):
            vars(self)[name] = tuple(finite_array(name, getattr(self, name)).ravel().tolist())
        Range(-1e300, 1e300).check("log_shift", self.log_shift or 0)
        Range(1e-300, 1e300).check("log_factor", self.log_factor)
        if self.bounds and (len(self.bounds) != 2 or self.bounds[0] > self.bounds[1]):
            raise InputError("bounds must be empty, or a lowest and a highest value.")
        is_transformed = self.log_shift is not None or self.missing_codes
        if (self.origin and self.kind != "date") or (self.categories and is_transformed):
            raise InputError(f"Column {quoted(self.name)} has a field that its kind cannot have.")
        if self.kind == "duration":
            check_choice("A duration's unit", self.unit, _SECONDS)
        if self.kind == "date" and pd.isna(self._origin):
            raise InputError(f"origin must be an ISO date, not {quoted(self.origin)}.")
        if (self.kind == "category") != (2 <= len(set(self.categories)) == len(self.categories)):
            raise InputError("A category, and no other kind, has two or more distinct categories.")

    @classmethod
    def of(cls, values: Values, missing_codes: Sequence[float] = ()) -> Column:
        """The coding that suits these values, none of which is missing."""
        name, kind = str(values.name), kind_of(values)
        if (variety := values.nunique()) < 2:
            raise InputError(f"Column {quoted(name)} has the same value in every row used.")
        if kind == "number":
            return cls(name, unit=_stated_unit(values), missing_codes=tuple(missing_codes))
        if kind == "date":
            return cls(name, kind, origin=_dates(values).min().isoformat())
        if kind == "duration":
            longest = _seconds(values).abs().max()
            units = [unit for unit, seconds in _SECONDS.items() if longest >= 3 * seconds]
            return cls(name, kind, unit=units[-1] if units else "seconds")
        if variety > MAX_CATEGORIES:
            raise InputError(
                f"Column {quoted(name)} is text with {variety:,} different values; "
                f"at most {MAX_CATEGORIES} can serve as categories."
            )
        return cls(name, kind, categories=labels_of(values))

    def logged(self, values: Values) -> Column:
        """The logarithm of this column, after a round shift if some of `values` are not above 0."""
        if self.kind == "category":
            raise InputError(f"Column {quoted(self.name)} is text, and has no logarithm.")
        numbers = replace(self, log_shift=None).numbers(values)
        if (lowest := np.nanmin(numbers)) > 0:
            return replace(self, log_shift=0.0)
        # A power of ten near the small values, so that the column's unit matters little.
        small = np.quantile(numbers[numbers > lowest] - lowest, 0.25)
        step = 10.0 ** np.round(np.log10(small))
        return replace(self, log_shift=float(step * (1 + np.ceil(-lowest / step))))

    @property
    def coded_names(self) -> tuple[str, ...]:
        """The names of the columns that `encode` gives."""
        if self.kind == "category":
            return tuple(f"{self.name} = {label}" for label in self.categories[1:])
        counted = {"date": f" (days since {self.origin[:10]})", "duration": f" ({self.unit})"}
        name = self.name + counted.get(self.kind, "")
        if self.log_shift is None:
            return (name,)
        return (f"log({name} + {self.log_shift:g})" if self.log_shift else f"log({name})",)

    def numbers(self, values: Values) -> Array:
        """A number per row, NaN where missing. A category gives its place; a new one, NaN."""
        if self.kind == "category":
            rows, distinct = pd.factorize(values)  # a missing row is −1, which takes the last place
            places = {label: float(place) for place, label in enumerate(self.categories)}
            return np.array([*(places.get(_label(v), np.nan) for v in distinct), np.nan])[rows]
        if self.kind == "date":
            read, expected = (_dates(values) - self._origin) / pd.Timedelta(days=1), "an ISO date"
        elif self.kind == "duration":
            read, expected = _seconds(values) / _SECONDS[self.unit], "a time or a duration"
        else:
            read, expected = self._plain_numbers(values), "a finite number"
        numbers = real_array(self.name, read)
        self.refuse(values, ~np.isfinite(numbers) & values.notna().to_numpy(), expected)
        numbers = np.where(np.isin(numbers, self.missing_codes), np.nan, numbers)
        if self.log_shift is None:
            return numbers
        too_low = numbers <= -self.log_shift
        self.refuse(values, too_low, f"above {0 - self.log_shift:g}, as its logarithm needs")
        return np.asarray(np.log(numbers + self.log_shift))

    def encode(self, table: pd.DataFrame) -> Array:
        """As (rows, `coded_names`), from this column of `table` or from those, already coded."""
        if self.name not in table:
            return real_array("the table", table[list(self.coded_names)])
        numbers = self.numbers(table[self.name])[:, None]
        if self.kind != "category":
            return numbers
        return np.where(np.isnan(numbers), np.nan, numbers == np.arange(1, len(self.categories)))

    def decode(self, outputs: Array) -> Array:
        """A model's outputs as values of this column. For two categories, the second's share."""
        if self.log_shift is not None:
            outputs = self.log_factor * np.exp(outputs) - self.log_shift
        if self.bounds:
            outputs = np.clip(outputs, self.bounds[0], self.bounds[1])
        if self.kind not in ("date", "duration"):
            return outputs
        seconds = outputs * _SECONDS[self.unit if self.kind == "duration" else "days"]
        spans = np.round(1e6 * seconds).astype("timedelta64[us]")
        return np.asarray(self._origin.to_numpy() + spans if self.origin else spans)

    @property
    def _origin(self) -> Any:
        return _dates(pd.Series([self.origin]))[0]

    def _plain_numbers(self, values: Values) -> Values:
        if self.unit and (unit := _stated_unit(values)) not in ("", self.unit):
            raise InputError(
                f"Column {quoted(self.name)} is in {quoted(unit)}, "
                f"and the model was fitted to {quoted(self.unit)}."
            )
        is_timed = values.dtype.kind in "mM"  # pandas would count clock ticks
        return pd.to_numeric(values.astype(str) if is_timed else values, errors="coerce")

    def refuse(self, values: Values, is_bad: Array, expected: str) -> None:
        """Raise an error that names the first bad value, if there is one."""
        if is_bad.any():
            first = int(is_bad.argmax())
            raise InputError(
                f"Column {quoted(self.name)} has {quoted(_label(values.iloc[first]))} "
                f"in row {values.index[first]}, which is not {expected}."
            )


@dataclass(frozen=True)
class Coding:
    """The columns that a model takes, in the order of its weights, and the one that it predicts."""

    inputs: tuple[Column, ...]
    target: Column

    def __post_init__(self) -> None:
        vars(self)["inputs"] = tuple(self.inputs)
        if not self.inputs:
            raise InputError("inputs must hold at least one column.")
        names = pd.Index([n for c in self.inputs for n in dict.fromkeys((c.name, *c.coded_names))])
        if names.has_duplicates:
            repeated = names[names.duplicated()][0]
            raise InputError(f"Rename column {quoted(repeated)}: another input needs that name.")

    @classmethod
    def of(
        cls,
        table: pd.DataFrame,
        inputs: Sequence[str],
        target: str,
        missing_codes: Mapping[str, Sequence[float]] | None = None,
        log_target: bool = False,
    ) -> Coding:
        """The coding that suits the complete rows of a raw table.

        `missing_codes` lists, by column, numbers such as −999 that stand for a missing value.
        """
        if isinstance(inputs, str) or not len(inputs):
            raise InputError("inputs must be a list of at least one column name.")
        names = [*map(str, inputs), str(target)]
        codes = {
            str(name): finite_array("missing_codes", listed).ravel().tolist()
            for name, listed in (missing_codes or {}).items()
        }
        if len(set(names)) < len(names):
            raise InputError("inputs and target must all be different columns.")
        table = _with_columns(table, [Column(name) for name in (*names, *codes)])[names]
        is_complete = table.notna() & ~table.isin(codes)
        complete = table[is_complete.all(axis="columns")]
        if complete.empty:
            raise InputError("No row has all the inputs and the target filled in.")
        *columns, output = (Column.of(complete[name], codes.get(name, ())) for name in names)
        values = complete[output.name]
        if values.nunique() == 2:
            output = replace(output, bounds=tuple(np.unique(output.numbers(values))))
        return cls(tuple(columns), output.logged(values) if log_target else output)

    @classmethod
    def of_numbers(cls, x: object, y: object = None) -> Coding | None:
        """The coding of a model fitted to the numbers `x` and `y`; None unless `x` has names.

        Columns that came from `examples` are traced back to the raw ones. The target is not: the
        model predicts `y` as it was given.
        """
        x = x.to_frame() if isinstance(x, pd.Series) else x
        if not isinstance(x, pd.DataFrame) or not any(isinstance(name, str) for name in x):
            return None
        name = next(iter(y), None) if isinstance(y, pd.DataFrame) else getattr(y, "name", None)
        return cls(raw_columns(x), Column(name if isinstance(name, str) else "y"))

    @property
    def input_names(self) -> tuple[str, ...]:
        """The names of the numeric inputs, of which a category makes several."""
        return tuple(name for column in self.inputs for name in column.coded_names)

    def check_alike(self, other: Coding) -> None:
        """Refuse a coding in which a column of the same name gives other numbers."""
        others = {column.name: column for column in (*other.inputs, other.target)}
        for column in (*self.inputs, self.target):
            same = others.get(column.name, column)
            units = {column.unit, same.unit} - {""}
            if (column.origin, column.categories) != (same.origin, same.categories) or len(
                units
            ) > 1:
                raise InputError(
                    f"Column {quoted(column.name)} has other categories, another first date or "
                    "another unit than the network was trained on."
                )

    def table_in(self, x: object) -> pd.DataFrame | None:
        """`x` as a table, if it has names. A Series is a row if its labels are the inputs'."""
        if not isinstance(x, pd.Series | pd.DataFrame):
            return None
        names = [name for column in self.inputs for name in (column.name, *column.coded_names)]
        if isinstance(x, pd.Series):
            x = x.to_frame().T if x.index.isin(names).any() else x.to_frame()
        return x if any(isinstance(label, str) or str(label) in names for label in x) else None

    def encode(self, table: pd.DataFrame) -> Array:
        """The inputs of every row, as (rows, `input_names`), with NaN where one is not known."""
        table = _with_columns(table, self.inputs)
        return np.hstack([column.encode(table) for column in self.inputs])

    def examples(self, table: pd.DataFrame) -> pd.DataFrame:
        """The complete rows, under their labels in `table`: the inputs as numbers, then the target.

        A text target stays text; `target.numbers` codes it.
        """
        table, target = _with_columns(table, [*self.inputs, self.target]), self.target
        inputs = self.encode(table)
        is_complete = np.asarray(~np.isnan(inputs).any(axis=1))
        examples = pd.DataFrame(inputs, table.index, list(self.input_names)).loc[is_complete]
        name = target.name if target.kind == "category" else target.coded_names[0]
        if name in examples:
            raise InputError(f"Rename column {quoted(name)}: a derived column needs that name.")
        if target.kind == "category":
            values = table[name].loc[is_complete]
            places = target.numbers(values)
            known = f"one of {', '.join(map(quoted, target.categories))}"
            target.refuse(values, np.isnan(places) & values.notna().to_numpy(), known)
            examples[name] = values.array
        else:
            examples[name] = target.encode(table.loc[is_complete])[:, 0]
        examples = examples.dropna()
        # As text, which pandas copies cheaply to every slice, and can write to any file.
        examples.attrs["coded_from"] = json.dumps(
            [asdict(column) for column in (*self.inputs, target)]
        )
        return examples


def raw_columns(numbers: pd.DataFrame) -> tuple[Column, ...]:
    """What these columns were coded from by `Coding.examples`. Any other stands for itself."""
    known = [Column(**fields) for fields in json.loads(numbers.attrs.get("coded_from", "[]"))]
    names, columns = tuple(map(str, numbers)), []
    while names:
        traced = (c for c in known if names[: len(c.coded_names)] == c.coded_names)
        plain = Column(names[0], unit=numbers.attrs.get("units", {}).get(names[0], ""))
        columns.append(replace(next(traced, plain), bounds=()))
        names = names[len(columns[-1].coded_names) :]
    return tuple(columns)


def labels_of(values: Values) -> tuple[str, ...]:
    """The distinct values, in order, as text."""
    check_cells(values)
    return tuple(dict.fromkeys(map(_label, pd.factorize(values, sort=True)[1])))


def _label(value: object) -> str:
    """Category 1 is the same whether its column was read as text or as floats."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _with_columns(table: pd.DataFrame, columns: Sequence[Column]) -> pd.DataFrame:
    """`table` with its names as text, if it has each column once, raw or already coded."""
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"table must be a DataFrame, not {type(table).__name__}.")
    table = table.rename(columns=str)
    present = set(table.columns)
    lacking = [c.name for c in columns if c.name not in present and set(c.coded_names) - present]
    if lacking:
        raise InputError(f"The table has no column {', '.join(map(repr, lacking))}.")
    needed = {name for column in columns for name in (column.name, *column.coded_names)}
    if repeated := needed.intersection(table.columns[table.columns.duplicated()]):
        raise InputError(f"The table has several columns named {quoted(min(repeated))}.")
    for name in sorted(needed & present):
        check_cells(table[name])
    return table


def _stated_unit(values: Values) -> str:
    return str(values.attrs.get("units", {}).get(values.name, ""))


def _dates(values: Values) -> Values:
    """In UTC, and NaT for what is not a date. Text must be ISO: 01/02 has two readings."""
    if isinstance(values.dtype, pd.PeriodDtype):
        values = pd.Series(pd.PeriodIndex(values).to_timestamp(), values.index)
    if kind_of(values) == "number":
        return pd.Series(pd.NaT, values.index, "datetime64[us]")
    return pd.to_datetime(values, format="ISO8601", errors="coerce", utc=True).dt.tz_localize(None)


def _seconds(values: Values) -> Values:
    """NaN for what is not a duration. A bare number is none, since it has no unit."""
    if values.dtype.kind != "m":
        text = values.astype(str)
        values = pd.to_timedelta(text.where(text.str.contains(":")), errors="coerce")
    return values.dt.total_seconds()
