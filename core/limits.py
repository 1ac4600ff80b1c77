"""Allowed ranges. Each lab declares its own once, for argument checks and page controls alike."""

from collections.abc import Collection
from dataclasses import dataclass
from numbers import Real


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show to a user."""


@dataclass(frozen=True)
class Range:
    """The closed interval of values that one argument accepts."""

    low: float
    high: float
    whole: bool = False

    def __str__(self) -> str:
        if self.whole:
            return f"a whole number from {self.low:,.0f} to {self.high:,.0f}"
        return f"a number from {self.low:g} to {self.high:g}"

    def __contains__(self, value: object) -> bool:
        if isinstance(value, bool) or not isinstance(value, Real):
            return False
        return bool(self.low <= value <= self.high) and not (self.whole and value % 1)  # type: ignore[operator]

    def check(self, name: str, value: float) -> float:
        """Return `value`, or raise an error that names the argument and what is allowed."""
        if value not in self:
            raise InputError(f"{name} must be {self}, not {value!r}.")
        return int(value) if self.whole else float(value)

    def check_int(self, name: str, value: int) -> int:
        return int(self.check(name, value))


def check_choice(name: str, value: object, allowed: Collection[str]) -> None:
    if not isinstance(value, str) or value not in allowed:
        raise InputError(f"{name} must be one of {', '.join(allowed)}, not {value!r}.")


def quoted(text: object) -> str:
    """A user's name or cell, as a message shows it."""
    text = str(text)
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


SEED = Range(0, 2**32 - 1, whole=True)


def name_rows(numbers: list[int]) -> str:
    """'row 4', 'rows 4, 9', or the first few and a count of the rest."""
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"
