"""The table that a visitor chose in /your-data, for any page. It lives in their session alone."""

from dataclasses import dataclass

from ui.kit.session import session
from ui.site.table import OwnTable as OwnTable


@dataclass
class _Chosen:
    table: OwnTable | None = None


def current() -> OwnTable | None:
    return session().own(_Chosen).table


def choose(table: OwnTable | None) -> None:
    session().own(_Chosen).table = table
