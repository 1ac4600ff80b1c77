"""A page that uses every shared widget, with results that are easy to predict."""

import numpy as np
import streamlit as st

from core.limits import Range
from core.plots.views import SIMULATION, Chart, Markup, Patch, Table, axis, line
from ui.host import assets, server
from ui.kit.board import board
from ui.kit.fields import Choice, Several, Slider, Text
from ui.kit.panels import main_panel, panel
from ui.kit.player import Frame, player, position_of
from ui.kit.settings import Settings
from ui.site import layout, navigation

HOSTILE = "<img src=x onerror=alert(1)> $a$ =1+1"
settings = Settings(
    "demo",
    preset=Choice(
        "Preset", "short", {"short": "Short", "long": "Long"}, {"long": {"frames": 3000}}
    ),
    frames=Slider("Frames", 50, Range(2, 5000, whole=True)),
    extras=Several("Extras", (), {"a": "A", "b": "B"}),
    sizes=Text("Sizes", 3, int),
)


def frame(index):
    views = {"ramp": Patch(upto={0: index + 1}), "count": Markup("count", "", f"{index}")}
    return Frame(f"Frame {index}", views, level=int(index % 10 == 0))


def main():
    navigation.prepare()
    layout.header("Demo", "Every widget.", settings)

    @main_panel
    def lab():
        settings.controls("preset", "frames", "extras", "sizes", columns=4)
        count, look = settings["frames"], str(settings["extras"])
        player(
            "demo", "Time", frame, ready=count, run=str(count), look=look, strides=("one", "ten")
        )
        x = np.arange(count)
        axes = {"xaxis": axis("x", (0, count)), "yaxis": axis("y", (0, count))}
        board(
            "demo",
            Chart("ramp", "Ramp", [line(x, x, SIMULATION, "ramp")], axes, pickable=True, span=6),
            Table("hostile", HOSTILE, ["=1+1", HOSTILE], [["@x", -1.5]], span=6),
            Markup("count", "", ""),
            Markup("picked", "", f"{st.session_state.get('picked', {}).get('x', -1):.0f}"),
            on_pick=lambda event: st.session_state.update(picked=event),
        )

    @panel
    def follower():
        st.text(f"Stopped at {position_of('demo')}.")

    lab()
    follower()


app = st.App(main, routes=assets.routes(), lifespan=server.lifespan)
