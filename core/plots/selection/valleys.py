"""The paper's one-unit example, fitted with two: flat valleys, and a unit melting into β."""

import numpy as np

from ...arrays import Array
from ...selection import Regressor
from ...selection import identifiability as example
from ...selection.identifiability import MELTING_B, ONE_UNIT, TRUE_W
from .. import views
from ..exports import Cell
from ..numbers import Rounded, fixed
from ..views import BACKGROUND, SIMULATION, TEXT, THEORY, Chart, Spec, Table, axis, line, points
from .sample import GRID, REACH, cloud, curve

HEIGHTS = np.linspace(-1.5, 1.5, 75)
WEIGHTS = np.linspace(0, 4, 81)
OFFSETS = np.linspace(-1.3, 1.3, 75)
_HEIGHT = 285
_SHADED = (-1000, -100, -10, 0, 10)  # gains, shaded by their inverse hyperbolic sine


def function_chart(network: Regressor, x: Array, y: Array) -> Chart:
    units, limits = network.unit_outputs(GRID), (-REACH, REACH)
    data = [
        cloud(x[:, 0], y, limits),
        curve(units[:, 0], views.SERIES[2], "unit 1", width=1.5),
        curve(units[:, 1], views.SERIES[3], "unit 2", width=1.5),
        curve(network.predict(GRID), SIMULATION, "network", width=6) | {"opacity": 0.55},
        curve(ONE_UNIT.predict(GRID), THEORY, "truth", dash="dot"),
    ]
    gap = np.abs(network.predict(GRID) - ONE_UNIT.predict(GRID)).max()
    verdict = "the same function" if gap < 1e-9 else f"up to {gap:.2g} off in this picture"
    axes = {"xaxis": axis("input x", limits), "yaxis": axis("output y", limits)}
    return Chart("function", f"Two units, {verdict}", data, axes, _HEIGHT, span=6)


def valley_map(network: Regressor, gains: Array) -> Chart:
    """`gains` is `split_surface` over HEIGHTS and WEIGHTS."""
    valleys = [line(WEIGHTS[[0, -1]], [0, 0], THEORY, "gives the true function", dash="dot")]
    if network.b[1] == 0:
        valleys.append(line([TRUE_W] * 2, HEIGHTS[[0, -1]], THEORY, dash="dot"))
    axes = {"second weight w₂": WEIGHTS, "second height a₂, with a₁ = a⁰ − a₂": HEIGHTS}
    return _map(axes, gains, valleys, (network.w[1, 0], network.a[1]), pickable=True)


def melting_map(network: Regressor, gains: Array) -> Chart:
    """`gains` is `melting_surface` over OFFSETS and HEIGHTS."""
    ends = HEIGHTS[[0, -1]]
    betas = [example.melting_network(end, 0).beta for end in ends]
    valley = line(ends, betas, THEORY, f"β = −a₂ tanh {MELTING_B:g}", dash="dot", width=1)
    axes = {"second height a₂": HEIGHTS, "offset β": OFFSETS}
    return _map(axes, gains, [valley], (network.a[1], network.beta), pickable=False)


def parameter_table(network: Regressor, gain: float, note: str) -> Table:
    columns = ["Network", "β", "a₁", "w₁", "a₂", "b₂", "w₂", "Gain in log-likelihood"]
    own = (network.beta, network.a[0], TRUE_W, network.a[1], network.b[1], network.w[1, 0], gain)
    rows: list[list[Cell]] = [
        ["Truth", *(Rounded(value, 2) for value in (0, ONE_UNIT.a[0], TRUE_W)), "", "", "", ""],
        ["Two units", *(Rounded(value, 2) for value in own)],
    ]
    return Table("parameters", "Parameters", columns, rows, note=note)


def _map(
    axes: dict[str, Array],
    gains: Array,
    valleys: list[Spec],
    at: tuple[float, float],
    pickable: bool,
) -> Chart:
    (x_title, x), (y_title, y) = axes.items()
    ticks = np.arcsinh(_SHADED)
    scale = {"tickvals": ticks, "ticktext": [fixed(gain, 0) for gain in _SHADED]}
    shades = {
        **{"type": "heatmap", "x": x, "y": y, "z": np.arcsinh(gains, dtype=np.float32)},
        **{"zmin": ticks[0], "zmax": ticks[-1], "zsmooth": "fast", "hoverinfo": "skip"},
        "colorscale": [[0, BACKGROUND], [-ticks[0] / np.ptp(ticks), SIMULATION], [1, TEXT]],
        "colorbar": scale | {"thickness": 10, "outlinecolor": views.MUTED, "xpad": 4, "ypad": 0},
    }
    edge = {"color": BACKGROUND, "width": 2}
    marker = points([at[0]], [at[1]], TEXT, "this network", size=13, line=edge)
    layout = {"xaxis": axis(x_title, (x[0], x[-1])), "yaxis": axis(y_title, (y[0], y[-1]))}
    data = [shades, *valleys, marker | {"cliponaxis": False}]
    title = "Gain in log-likelihood over the truth"
    return Chart("surface", title, data, layout | {"margin": {"r": 64}}, _HEIGHT, pickable, span=6)
