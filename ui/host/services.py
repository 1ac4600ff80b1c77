"""The route by which widgets get a drag's pictures and a player's frames, without a rerun."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ui.host import assets
from ui.kit.session import serving
from ui.kit.widget import to_json


def routes() -> list[Route]:
    return [Route(assets.base_path() + "/live/{name}", _serve)]


def _serve(request: Request) -> Response:
    with serving(request.headers.get("x-session", "")) as visitor:
        service = visitor.services.get(request.path_params["name"]) if visitor else None
        answer = service(dict(request.query_params)) if service else None
    headers = {"Cache-Control": "no-store"}
    return Response(to_json(answer), headers=headers, media_type="application/json")
