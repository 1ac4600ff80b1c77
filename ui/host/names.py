"""The host names under which the server answers.

A name outside `server.allowedHosts` could be an attacker's, pointed at this computer, so Streamlit
gives it no session. A bare IP address cannot be pointed elsewhere, and is always accepted.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from ipaddress import ip_address
from unittest.mock import patch
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import net_util
from streamlit.web.server.starlette import starlette_websocket

_is_listed = starlette_websocket.is_host_allowed

_REFUSAL = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Neurarium</title>
<meta name="viewport" content="width=device-width">
<body style="max-width: 40rem; margin: 3rem auto; padding: 1rem; font: 1.1rem/1.5 sans-serif">
<h1>Neurarium does not answer to “{name}”</h1>
<p>Open it by the server's IP address instead. If the server is yours and so is this name, add it to
the setting <code>server.allowedHosts</code> and start again:</p>
<pre style="white-space: pre-wrap">STREAMLIT_SERVER_ALLOWED_HOSTS="localhost {name}"</pre>"""


def is_allowed(host: str | None) -> bool:
    try:
        ip_address(_name(host))
    except ValueError:
        return _is_listed(host)
    return True


@contextmanager
def checked_here() -> Iterator[None]:
    """For the life of the server. tests/deployment/test_names.py guards both patches."""
    # Faced with an origin that it does not know, Streamlit would ask a service for its own address.
    with (
        patch.object(starlette_websocket, "is_host_allowed", is_allowed),
        patch.object(net_util, "get_external_ip", lambda: None),
    ):
        yield


def explaining(app: ASGIApp) -> ASGIApp:
    """Under another name, give a browser the reason, and not a page that stays blank."""

    async def explaining_app(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(raw=scope.get("headers", []))
        wants_page = scope["type"] == "http" and "text/html" in headers.get("accept", "")
        answer = app
        if wants_page and not is_allowed(headers.get("host")):
            answer = HTMLResponse(_REFUSAL.format(name=escape(_name(headers.get("host")))), 403)
        await answer(scope, receive, send)

    return explaining_app


def _name(host: str | None) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
