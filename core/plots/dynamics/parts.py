"""What the figures of this lab share."""

import math
from collections.abc import Sequence

from ...arrays import Array
from ..views import BACKGROUND, SIMULATION, TEXT, Spec, line

Limits = tuple[float, float]

FAINT = {"opacity": 0.55}


def reach(value: float, usual: float, most: float = math.inf) -> float:
    """The usual end of an axis, doubled until it includes `value`."""
    return min(usual * 2.0 ** math.ceil(math.log2(max(abs(value) / usual, 1))), most)


def heat_map(
    z: Array, x: Array, y: Array, colours: Sequence[str] = (BACKGROUND, SIMULATION), top: int = 255
) -> Spec:
    """Whole numbers from 0 to `top`. `x` and `y` are evenly spaced, and give the cells' middles."""
    places = {"x0": x[0], "dx": x[1] - x[0], "y0": y[0], "dy": y[1] - y[0]}
    scale = [[index / (len(colours) - 1), colour] for index, colour in enumerate(colours)]
    shades = {"colorscale": scale, "zmin": 0, "zmax": top, "showscale": False}
    return {"type": "heatmap", "z": z, "hoverinfo": "x+y"} | places | shades


def area_key(colour: str, name: str) -> Spec:
    return line([None], [None], colour, name) | {"fill": "toself"}


def gain_mark(g: float) -> Spec:
    """A dotted line at the current gain."""
    place = {"x0": g, "x1": g, "y0": 0, "y1": 1, "yref": "paper"}
    return {"type": "line", "line": {"color": TEXT, "width": 1, "dash": "dot"}} | place
