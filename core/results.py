"""How a result prints, shows in a notebook, and becomes a DataFrame."""

from html import escape

import pandas as pd

_MOST_ROWS, _MOST_COLUMNS = 12, 10


class Result:
    """A result shows a headline and a short table. `to_frame` gives its numbers in full.

    A dataclass that inherits this must be declared with `repr=False`.
    """

    def to_frame(self) -> pd.DataFrame:
        """The result as a DataFrame with named columns."""
        return pd.DataFrame([vars(self)])

    def _headline(self) -> str:
        raise NotImplementedError

    def _overview(self) -> pd.DataFrame:
        return self.to_frame()

    def __repr__(self) -> str:
        table = self._overview().to_string(
            max_rows=_MOST_ROWS, min_rows=6, max_cols=_MOST_COLUMNS, float_format=_short
        )
        return f"{type(self).__name__}: {self._headline()}\n{table}"

    def _repr_html_(self) -> str:
        table = self._overview().to_html(
            max_rows=2 * _MOST_ROWS, max_cols=2 * _MOST_COLUMNS, float_format=_short
        )
        # These classes keep Jupyter from reading a user's dollar signs as LaTeX.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{type(self).__name__}</b>: '
            f"{escape(self._headline())}</p>{table}</div>"
        )


def _short(number: float) -> str:
    return f"{number:.5g}"
