"""A page that uses every shared widget, with results that are easy to predict."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from core.limits import Range
from core.plots.views import SIMULATION, Chart, Markup, Patch, Table, axis, line
from tests.kit.sample_tasks import Ramp
from ui.host import server
from ui.kit.board import board
from ui.kit.compute import compute
from ui.kit.fields import Choice, Number, Several, Slider, Text
from ui.kit.panels import main_panel, panel
from ui.kit.player import Frame, player
from ui.kit.session import session
from ui.kit.settings import Settings
from ui.site import layout, navigation

HOSTILE = "<img src=x onerror=alert(1)> $a$ =1+1"
settings = Settings(
    "demo",
    preset=Choice(
        "Preset", "short", {"short": "Short", "long": "Long"}, {"long": {"frames": 3000}}
    ),
    at=Number("Frame", 0, Range(0, 5000, whole=True)),
    slope=Slider("Slope", 1, Range(0, 2), step=0.01),
    frames=Slider("Frames", 50, Range(2, 5000, whole=True)),
    extras=Several("Extras", (), {"a": "A", "b": "B"}),
    sizes=Text("Sizes", 3, int),
)


def frame(index):
    views = {"ramp": Patch(upto={0: index + 1}), "count": Markup("count", "", f"{index}")}
    return Frame(f"Frame {index}", views)


@dataclass
class Picked:
    x: float = -1


def picture():
    count, picked = settings["frames"], session().until_leaving(Picked)
    player(
        "demo",
        "Time",
        frame,
        ready=count,
        run=str(count),
        look=str(settings["extras"]),
        position=settings["at"],
        on_stop=lambda position: settings.update(at=position),
        strides=("one", "ten"),
        levels=[1] + [0] * 9,
    )
    ramp = compute(Ramp(count, settings["slope"]))
    if ramp.last is None:
        return board("demo", status=ramp.status("Computing"))
    axes = {"xaxis": axis("x", (0, count)), "yaxis": axis("y", (0, count))}
    curve = line(np.arange(count), ramp.last, SIMULATION, "ramp")
    board(
        "demo",
        Chart("ramp", "Ramp", [curve], axes, pickable=True, span=6),
        Table("hostile", HOSTILE, ["=1+1", HOSTILE], [["@x", -1.5]], span=6),
        Markup("count", "", ""),
        Markup("picked", "", f"{picked.x:.0f}"),
        on_pick=lambda event: setattr(picked, "x", event["x"]),
    )


def main():
    navigation.prepare()
    layout.header("Demo", "Every widget.", settings)

    @main_panel
    def lab():
        settings.controls("preset", "frames", "extras", "sizes", "slope", columns=5)
        settings.follow_drags(picture)

    @panel
    def follower():
        st.text(f"Stopped at {settings['at']}.")

    lab()
    follower()


app = st.App(main, **server.options())
