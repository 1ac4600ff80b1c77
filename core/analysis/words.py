"""Numbers and lists as they stand in a sentence."""

from collections.abc import Mapping, Sequence

from ..limits import quoted


def number(value: float, digits: int = 3) -> str:
    style = ",.0f" if 10**digits <= abs(value) < 1e9 else f"z.{digits}g"
    return format(value, style).replace("-", "−")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Sequence[str], most: int = 5) -> str:
    *first, last = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else items
    return f"{', '.join(first)} and {last}" if first else last


def with_reasons(reasons: Mapping[str, str]) -> str:
    """As in: “id” (an identifier); “a” and “b” (constant)."""
    names: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        names.setdefault(reason, []).append(quoted(name))
    return "; ".join(f"{listed(group)} ({reason})" for reason, group in names.items())
