"""The scripts and styles that the browser loads, all served by this server."""

import gzip
import hashlib
import mimetypes
from functools import cache
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_UI = Path(__file__).parents[1]
# Chromium then compiles a script while it downloads, instead of blocking the page to do so later.
_COMPILE_HINT = b"//# allFunctionsCalledOnLoad\n"


@cache
def _contents() -> dict[str, bytes]:
    """Every script and style under ui/, by its file name alone. The kit's styles come first."""
    paths = sorted(
        [*_UI.rglob("*.js"), *_UI.rglob("*.css")], key=lambda p: ("kit" not in p.parts, p)
    )
    contents = {path.name: path.read_bytes() for path in paths}
    plotly = files("plotly").joinpath("package_data/plotly.min.js").read_bytes()
    contents["plotly.js"] = _COMPILE_HINT + plotly
    contents["style.css"] = b"\n".join(
        text for name, text in contents.items() if name.endswith(".css")
    )
    return contents


@cache
def folder() -> str:
    """Where the assets are served. It changes with them, so browsers can keep them for good."""
    return "assets/" + hashlib.sha256(b"".join(_contents().values())).hexdigest()[:12]


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(_contents()[name], compresslevel=6)


def base_path() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def routes() -> list[Route]:
    return [Route(base_path() + "/assets/{version}/{name}", _serve)]


def announcing(app: ASGIApp) -> ASGIApp:
    """Name the assets with the page, so that they load while Streamlit starts and not after."""
    hints = {"plotly.js": "preload; as=script", "style.css": "preload; as=style"}
    modules = [name for name in _contents() if name.endswith(".js") and name != "loader.js"]
    links = ", ".join(
        f"<{folder()}/{name}>; rel={hint}; fetchpriority=low"
        for name, hint in (dict.fromkeys(modules, "modulepreload") | hints).items()
    )

    async def announcing_app(scope: Scope, receive: Receive, send: Send) -> None:
        async def announce(message: Message) -> None:
            if "text/html" in Headers(raw=message.get("headers", [])).get("content-type", ""):
                MutableHeaders(scope=message).append("Link", links)
            await send(message)

        await app(scope, receive, announce if scope["type"] == "http" else send)

    return announcing_app


def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _contents():
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Content-Encoding": "gzip"}
    # Not the system's table: on Windows it may call a script text/plain, which browsers refuse.
    return Response(compressed(name), headers=headers, media_type=_TYPES.guess_type(name)[0])


_TYPES = mimetypes.MimeTypes()
