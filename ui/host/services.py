"""The route by which widgets get a drag's pictures, frames, exports and news, without a rerun."""

import json

from isal import igzip
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from ui.host import assets
from ui.kit.session import serving
from ui.kit.widget import to_json

_MOST_BYTES = 2**20


def routes() -> list[Route]:
    return [Route(assets.base_path() + "/live/{name}", _serve, methods=["POST"])]


async def _serve(request: Request) -> Response:
    if int(request.headers.get("content-length", _MOST_BYTES)) >= _MOST_BYTES:
        return Response(status_code=413)
    try:
        query = json.loads(await request.body())
    except (ValueError, ClientDisconnect):
        return Response(status_code=400)

    def answer() -> bytes:
        with serving(request.headers.get("x-session", "")) as visitor:
            service = visitor.services.get(request.path_params["name"]) if visitor else None
            text = to_json(service(query) if service else None)
        # A run's frames are megabytes, on which Streamlit's own gzip takes eight times as long.
        return igzip.compress(text.encode(), compresslevel=2)

    headers = {"Content-Encoding": "gzip"}
    return Response(await run_in_threadpool(answer), headers=headers, media_type="application/json")
