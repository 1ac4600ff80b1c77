"""Last rows that sum up the rows above them, recognised by their numbers.

A cell that equals the sum, mean, deviation or count of its column is evidence of a summary, the
more so the less likely a row of data is to do so by chance. Evidence is the logarithm of odds.
"""

import re
from decimal import Decimal

import numpy as np
import pyarrow.compute as pc

from ..arrays import Array
from .columns import Columns
from .spellings import WORD

_TOTAL = re.compile(r"(?i)(grand |sous-|sub)?tota(l|ux|ls)\b.*")  # wins whatever its numbers
_NAMED = re.compile(r"(?i)(somme|sum|moyenne|mean|average|m[ée]dian.?|m[ií]n|m[aá]x)(im\w+)?\W*")
_ANY_SUMMARY, _EACH_ROW, _MISMATCH, _NAME, _AMONG_NUMBERS, _NO_LABEL = -3.5, -1, -1.5, 5, 3, -5


def count_summaries(table: Columns, numeric: list[str]) -> int:
    """How many of the last rows are summaries, judged by the `numeric` columns."""
    columns, odds = [table.numbers(name).values for name in numeric], [0.0]
    for size in range(1, min(9, len(table.rows))):
        if size > 1 and not _label(table, -size)[1]:
            break
        pairs = [(values, values[:-size][np.isfinite(values[:-size])]) for values in columns]
        odds.append(_ANY_SUMMARY)
        for row in range(-size, 0):
            column, label = _label(table, row)
            named, leads = bool(_NAMED.fullmatch(label)), column in numeric[:1]
            evidence = sum(_evidence(values[row], above, named) for values, above in pairs)
            evidence += max(_NAME * named, _AMONG_NUMBERS * leads) if label else _NO_LABEL
            odds[-1] += _EACH_ROW + (max(evidence, 9) if _TOTAL.fullmatch(label) else evidence)
            if odds[-1] < _ANY_SUMMARY + _EACH_ROW:  # this row is data
                break
    return int(np.argmax(odds))


def _label(table: Columns, row: int) -> tuple[str, str]:
    """The column of a row's first word, and the word unless another row has it too."""
    for name, cells in table.cells.items():
        if cells.kinds[row] == WORD:
            word = cells.text[row]
            return name, word.as_py() if pc.equal(cells.text, word).true_count == 1 else ""
    return "", ""


@np.errstate(over="ignore", invalid="ignore")
def _evidence(value: float, above: Array, is_named: bool) -> float:
    if np.isnan(value) or not above.size:
        return 0
    count, spread, gaps = above.size, above.std(ddof=above.size > 1), abs(above - value)
    decimals = min(0, int(Decimal(f"{value:.10g}").as_tuple().exponent))
    rounding = max(0.5 * 10.0**decimals, 1e-9 * abs(value))
    is_far = gaps.min() > spread and abs(value) > abs(above).max()
    if is_far and abs(above.sum() - value) <= rounding * count**0.5:
        return 5 if count > 2 else 2
    statistics = [above.sum(), above.mean(), spread]
    statistics += [count] if value == count != above[-1] + 1 else []  # unless it goes on counting
    statistics += [above.min(), above.max(), np.median(above)] if is_named else []
    if min(abs(statistic - value) for statistic in statistics) > rounding:
        return _MISMATCH
    chance = max((gaps <= rounding).mean(), rounding / max(spread, gaps.min(), rounding))
    return -float(np.log(chance)) if chance < 0.2 else 0
