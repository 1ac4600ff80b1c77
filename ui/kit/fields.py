"""The kinds of setting. Each reads text, from a link or a control alike, and checks it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar

from core.limits import InputError, Range

LONGEST_TEXT = 20_000
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,\s]\d{3})+")  # thousands, or else a decimal comma


class Labels(dict[str, str]):
    """The labels of the current page's fields, by name."""

    def worded(self, message: str) -> str:
        """A message of `core`, with the controls' labels for Python's names of the arguments."""

        def label(match: re.Match[str]) -> str:
            found = self.get(match[0], match[0])
            return match[0] if found == match[0] or match[0] in found.split() else f"“{found}”"

        return re.sub(r"“[^”]*”|^\w+(?= must )|\b[a-z]+(?:_[a-z]+)+\b", label, message)


@dataclass(frozen=True)
class Field:
    label: str
    default: Any
    _: KW_ONLY
    help: str = ""
    control: ClassVar[str]  # its builder in `controls.js`

    def parse(self, text: str) -> Any:
        """The value that `text` stands for. An `InputError` completes "<label> …"."""
        raise NotImplementedError

    def format(self, value: Any) -> str:
        return str(value)

    def implies(self, value: Any) -> Mapping[str, Any]:
        """The other settings that choosing `value` sets."""
        return {}

    def describe(self) -> dict[str, Any]:
        """What `controls.js` needs to draw the control."""
        return {"kind": self.control, "label": self.label, "help": self.help}


@dataclass(frozen=True)
class Number(Field):
    """A typed number."""

    allowed: Range
    control = "Number"

    def parse(self, text: str) -> float:
        text = text.strip().replace("−", "-")
        if _GROUPED.fullmatch(text) and float(whole := re.sub(r"[,\s]", "", text)) in self.allowed:
            could_be_decimal = re.fullmatch(r"[-+]?\d+,\d+", text) and not self.allowed.whole
            if could_be_decimal and float(text.replace(",", ".")) in self.allowed:
                raise InputError("is unclear with that comma: use a point, or leave it out")
            text = whole
        try:
            return self.allowed.check("", float(text.replace(",", ".")))
        except ValueError:
            raise InputError(f"must be {self.allowed}") from None

    def parse_entry(self, text: str) -> float:
        """`parse`, for one number among several in a `Text`: a refusal quotes it."""
        try:
            return self.parse(text)
        except InputError as error:
            raise InputError(f"“{text.strip()[:20]}” {error}") from None

    def format(self, value: float) -> str:
        return repr(float(value) + 0.0).removesuffix(".0")

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"whole": self.allowed.whole}


@dataclass(frozen=True)
class Slider(Number):
    """A number that reports while it is dragged. Any allowed value can be typed beside it.

    The track covers `track`, or else the whole allowed range, in steps of `step`. Given `stops`,
    it moves through those values instead.
    """

    step: float = 1
    track: tuple[float, float] | None = None
    stops: tuple[float, ...] = ()
    control = "Slider"

    def describe(self) -> dict[str, Any]:
        track = self.track or (self.allowed.low, self.allowed.high)
        return super().describe() | {"track": track, "step": self.step, "stops": self.stops}


@dataclass(frozen=True)
class Choice(Field):
    """One of `options`, which maps the word used in links to its label.

    `sets` makes options into presets: it gives the other settings that each one changes.
    """

    options: Mapping[str, str]
    sets: Mapping[Any, Mapping[str, Any]] = field(default_factory=dict)
    control = "Choice"

    def parse(self, text: str) -> Any:
        if text not in self.options:
            raise InputError(f"must be one of {', '.join(self.options)}")
        return text

    def implies(self, value: Any) -> Mapping[str, Any]:
        return self.sets.get(value, {})

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"options": list(self.options.items())}


@dataclass(frozen=True)
class Tabs(Choice):
    """A row of buttons, for the choice that decides what a page shows."""

    control = "Tabs"


@dataclass(frozen=True)
class Several(Choice):
    """Any number of `options`, as a tuple in their order."""

    control = "Several"

    def parse(self, text: str) -> tuple[str, ...]:
        chosen = {Choice.parse(self, word) for word in text.split(",") if word}
        return tuple(option for option in self.options if option in chosen)

    def format(self, value: tuple[str, ...]) -> str:
        return ",".join(value)


@dataclass(frozen=True)
class Toggle(Field):
    sets: Mapping[bool, Mapping[str, Any]] = field(default_factory=dict)
    control = "Toggle"

    def parse(self, text: str) -> bool:
        if text.lower() not in ("true", "false", "1", "0"):
            raise InputError("must be true or false")
        return text.lower() in ("true", "1")

    def format(self, value: bool) -> str:
        return str(value).lower()

    def implies(self, value: bool) -> Mapping[str, Any]:
        return self.sets.get(value, {})


@dataclass(frozen=True)
class Text(Field):
    """Typed text that `read` turns into a value and `write` turns back."""

    read: Callable[[str], Any] = str
    write: Callable[[Any], str] = str
    lines: int = 1
    longest: int = LONGEST_TEXT
    control = "Text"

    def parse(self, text: str) -> Any:
        if len(text) > self.longest:
            raise InputError(f"must be at most {self.longest:,} characters long")
        try:
            return self.read(text)
        except ValueError as error:
            raise InputError(f"cannot be used: {str(error).rstrip('.')}") from None

    def format(self, value: Any) -> str:
        return self.write(value)

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"lines": self.lines}


def any_number(label: str, help: str = "") -> Number:
    return Number(label, None, Range(-1e15, 1e15), help=help)
