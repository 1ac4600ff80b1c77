"""What /backprop shows, without a browser. Its lines are redone as a student would."""

import math
import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest

import core
from core.plots.stepper import charts, formulas
from core.plots.stepper.moves import moves_of
from tests.harness import run_sample
from tests.strict import to_json
from ui.labs.backprop import settings
from ui.labs.backprop.panels import frames
from ui.labs.backprop.settings import PRESETS, SETTINGS

CALCULATOR = {"e": math.e, "ln": math.log, "tanh": math.tanh, "max": max, "sign": np.sign}
CLASSES = {"shape": "2-3-3", "output_activation": "softmax", "target": "1 0 0;0 1 0;0 0 1;1 0 0"}
SURE = {"weights": "900 0 0; 0 0 0", "x": "1 1", "target": "0 1", "loss": "cross_entropy"}
LINKS = [
    *({"preset": preset} for preset in PRESETS),
    *({"shape": "2-4-3-2", "activation": name} for name in ("tanh", "relu", "linear")),
    {"steepness": "7"},  # saturated: 1 − y needs more digits
    {"steepness": "2", "loss": "cross_entropy", "digits": "3"},
    CLASSES,
    CLASSES | {"loss": "cross_entropy"},
    SURE,
    SURE | {"output_activation": "softmax"},
]


def walk_of(link):
    values, notices = SETTINGS.read_link(link)
    assert not notices
    return settings.walk_of(values)


def outline_of(link, steps=1):
    return next(walk_of(link | {"steps": str(steps)}).run())


def frames_of(link, number=0, digits=6):
    """The frames of one step, counted from 0."""
    walk, outline = walk_of(link), outline_of(link, number + 1)
    length = len(moves_of(walk.mlp.shape))
    frame = frames(walk, outline, (0, 0, 0), digits)
    return [frame(number * length + index) for index in range(length)]


def as_python(node):
    parts = [as_python(child) for child in node]
    if node.tag in ("msup", "mfrac"):
        return f"(({parts[0]}){'**' if node.tag == 'msup' else '/'}({parts[1]}))"
    return (node.text or "").replace("−", "-").replace("×", "*") + "".join(parts)


def worked_lines(markup):
    """The numbers and the result of each line, as Python."""
    for line in re.findall(r'<p class="worked">.*?</p>', markup.replace("&nbsp;", " ")):
        sides = as_python(ET.fromstring(line.replace("<wbr>", ""))).split("=")
        if len(sides) > 2:
            yield sides[-2:]


@pytest.mark.parametrize("link", LINKS, ids=str)
def test_a_calculator_confirms_every_line(link):
    link, digits = link | {"rate": "0.1"}, int(link.get("digits", 6))
    step = outline_of(link, 2).steps[-1]
    shown = [frame.views["formula"].markup for frame in frames_of(link, 1, digits)]
    shown.append(formulas.blame_chain(core.Blame(step, 0, 0, 0), 1, digits).markup)
    results = []
    for numbers, result in worked_lines("".join(shown)):
        results.append(eval(result))
        assert eval(numbers, CALCULATOR) == pytest.approx(
            results[-1], rel=10 ** (1 - digits), abs=0
        )
    for layers in (step.sums, step.deltas, step.gradients, [np.array(step.error)]):
        for value in np.concatenate([layer.ravel() for layer in layers]):
            assert np.isclose(results, value, rtol=10 ** (1 - digits), atol=0).any()


def test_the_moves_come_in_the_order_of_the_algorithm():
    frames = frames_of({"preset": "mazur"})
    layer_stops = [
        frame.label.split(" · ")[1]
        for frame, move in zip(frames, moves_of((2, 2, 2)), strict=True)
        if move.level
    ]
    assert layer_stops == [
        *("Input", "Forward", "Forward", "Error", "Output δ", "Hidden δ"),
        *("Gradients", "Gradients", "Update", "Update", "New E"),
    ]
    # Nothing is shown before it is computed, and weights change only at the end.
    diagrams = [frame.views["network"].markup for frame in frames]
    assert [">0.751<" in diagram for diagram in diagrams[:4]] == [False, False, False, True]
    assert [">0.359<" in diagram for diagram in diagrams[-6:]] == [
        False,
        True,
        True,
        True,
        True,
        True,
    ]


@pytest.mark.parametrize("preset", ["xor", "mazur", "widrow_hoff"])
def test_the_error_falls(preset):
    errors = outline_of({"preset": preset}, 100).mean_errors
    assert errors[-1] < errors[0] / 3


def test_gradients_vanish_down_the_chain():
    sizes = [abs(delta[0]) for delta in outline_of({"preset": "vanishing"}).steps[0].deltas]
    assert (np.divide(sizes[:-1], sizes[1:]) <= 0.25).all()


@pytest.mark.parametrize(
    ("rate", "verdict"), [("0.1", "Downhill"), ("0.4", "Past the lowest"), ("0.7", "Overshoots")]
)
def test_too_large_a_rate_is_seen_to_overshoot(rate, verdict):
    """Along w₁ the curvature is x₁² = 4: the lowest point is at rate 1/4, and E rises past 1/2."""
    blame = core.Blame(outline_of({"preset": "widrow_hoff", "rate": rate}).steps[0], 0, 0, 0)
    assert charts.error_along(blame, blame).note.startswith(verdict)
    assert ("changes by +" in charts.error_along(blame, blame).note) == (verdict == "Overshoots")


@pytest.mark.parametrize(
    "link", [{"activation": "tanh", "loss": "cross_entropy"}, {"output_activation": "softmax"}]
)
def test_an_impossible_output_names_the_control_to_change(link):
    with pytest.raises(ValueError, match=r"“Output”.*“More settings”"):
        walk_of(link)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "link",
    [
        {"preset": "widrow_hoff", "rate": "100"},
        {"shape": "2-3-3-3-3-3-3-1", "activation": "linear", "rate": "100"},
        {"preset": "widrow_hoff", "x": "1e30 1e30"},
    ],
)
def test_divergence_ends_the_walk_with_the_reason(link):
    outline = outline_of(link, 50)
    assert outline.has_diverged
    frames = frames_of(link, len(outline.steps) - 1)
    blame = core.Blame(outline.steps[-1], 0, 0, 0)
    views = [view for frame in frames for view in frame.views.values()]
    views += [
        charts.error_curve(outline.steps, outline.mean_errors),
        charts.error_along(blame, blame),
    ]
    views.append(formulas.blame_chain(blame, 0, 6))
    assert not re.search(r"\b(nan|inf)\b", to_json([view.describe() for view in views]))


@pytest.mark.parametrize(
    "link",
    [
        {"shape": "-".join(["2"] * 40)},
        {"shape": "2-17-1"},
        {"weights": "|".join(["1 1"] * 40)},
        {"weights": "1 2 3|1 2 3"},
        {"x": "nan 1"},
        {"x": "1,500 1"},
        {"x": "0,1,1"},
        {"weights": "1"},
        {"preparation": "{}"},
        {"x": ";".join(["1 1"] * 40)},
        {"rate": "1e9"},
        {"weight": "0,0"},
    ],
)
def test_a_link_cannot_get_past_the_limits(link):
    values, notices = SETTINGS.read_link(link)
    assert len(notices) == 1
    assert values == SETTINGS.read_link({})[0]


@pytest.mark.parametrize("link", [{"shape": "3-2-2"}, {"preset": "mazur", "weights": "1 2 3"}])
def test_a_link_is_written_back_faithfully(link):
    values = SETTINGS.read_link(link)[0]
    assert settings.walk_of(values).mlp.shape == values["shape"]
    assert values["preset"] == "own"
    assert SETTINGS.read_link(SETTINGS.write_link(values)) == (values, [])


@pytest.mark.parametrize("link", LINKS, ids=str)
def test_the_python_sample_gives_the_step(link):
    walk = walk_of(link | {"rate": "0.1"})
    ours, theirs = next(walk.run()).steps[5], run_sample(f"import core\n{walk.code(5)}")["step"]
    assert theirs.error == ours.error
    assert all(map(np.array_equal, theirs.updated.weights, ours.updated.weights))


def test_a_step_ends_with_the_new_error_and_shows_no_delta_before_its_time():
    shown = frames_of({"preset": "mazur"}, digits=9)
    assert "0.291027774" in shown[-1].views["formula"].markup
    assert "E = 0.298 → 0.291" in shown[-1].views["network"].markup
    for frame in shown[:6]:  # up to the error
        assert not re.search(
            r"0\.138|0\.0087|δ =", to_json([v.describe() for v in frame.views.values()])
        )


def test_mazurs_printed_error_comes_from_weights_updated_too_soon():
    step = outline_of({"preset": "mazur"}).steps[0]
    (hidden, _), output = step.mlp.weights, step.updated.weights[1]
    deltas = step.slopes[0] * (step.deltas[1] @ output[:, :-1])
    hasty = core.MLP([hidden - 0.5 * np.outer(deltas, [0.05, 0.1, 0]), output])
    assert hasty.error([0.05, 0.1], [0.01, 0.99]) == pytest.approx(0.291027924, abs=5e-10)


def test_a_decimal_comma_is_read_in_every_box():
    link = {"weights": "0,5 -1,25, 2", "x": "0,5 1; 1, 0", "target": "0,9; 0"}
    walk = walk_of(link)
    assert walk.weights == (((0.5, -1.25, 2),),)
    assert (walk.x, walk.target) == (((0.5, 1), (1, 0)), ((0.9,), (0,)))


def test_the_gradient_vanishes_as_the_sigmoid_nears_the_heaviside_step():
    """XOR at (1, 1): both hidden cells fire, so the output's sum is 1 + w + 0.5."""
    lengths = []
    for k in ("1", "20", "100"):
        chart = charts.staircase(outline_of({"steepness": k}).steps[0], (1, 0, 1))
        lengths.append(float(re.search(r"length (\S+)\. ", chart.note)[1].replace("−", "-")))
    smooth, steps = chart.data[:2]
    assert (steps["y"] == 0.5 * (steps["x"] > -1.5)).all()
    away = abs(steps["x"] + 1.5) > 0.2
    np.testing.assert_allclose(smooth["y"][away], steps["y"][away], atol=1e-6)
    assert lengths[0] > 50 * lengths[1] > 1e15 * lengths[2]


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ({"weights": "1e-6 0 0", "x": "1e6 1", "target": "0"}, "away</small>"),
        ({"weights": "1 -1 0", "x": "1 1", "target": "1", "activation": "relu"}, "E bends"),
        ({"weights": "30 0 0", "x": "1 1", "target": "0"}, "too small a slope"),
    ],
)
def test_the_finite_difference_agrees_or_says_why_not(link, reason):
    blame = core.Blame(outline_of(link).steps[0], 0, 0, 0)
    assert reason in formulas.blame_chain(blame, 0, 6).markup


def test_the_exports_hold_each_cells_sum_output_and_delta():
    steps = outline_of({"preset": "mazur"}).steps
    mazurs = [1.105905967, 0.751365070, 0.138498562]  # his first output cell
    row = charts.steps_table(steps).query("layer == 2 and cell == 1").iloc[0]
    assert [row.s, row.y, row.delta] == pytest.approx(mazurs, abs=1e-9)
    cells = charts.cells_table(steps[0], 0, 6).rows[2][1:]
    assert [cell.value for cell in cells] == pytest.approx(mazurs, abs=1e-9)
