"""Why the consistency theorem needs its hypotheses."""

from ui.kit import address
from ui.kit.panels import main_panel, panel, refusals
from ui.selection import ratios, theorem, valleys
from ui.selection.controls import penalty_controls, tabs
from ui.selection.fields import IDENTIFIABILITY as settings
from ui.selection.fields import TOPICS
from ui.selection.running import offering, show_offered
from ui.selection.teacher_fields import edit_button, teacher_controls
from ui.site import layout

VIEWS = {
    "valley": valleys.show_valley,
    "melting": valleys.show_melting,
    "ratio": ratios.show,
    "hypotheses": theorem.show,
}


layout.header(
    "Identifiability",
    "With one unit too many, different parameters give the same curve, and the usual theory fails.",
    settings,
)


def controls_for(topic: str) -> None:
    teacher = teacher_controls(settings)
    if topic == "valley":
        settings.controls(*valleys.valley_controls(), "n", "sigma", "seed")
    elif topic == "melting":
        settings.controls("w2", "a2", "eta", "n", "sigma", "seed")
    elif topic == "ratio":
        rare = ("eta", "activation", "input_df")
        settings.controls("bound", "n", *teacher, "sigma", "replicates", "seed", folded=rare)
        edit_button(settings)
    else:
        theorem.preset_buttons()
        settings.controls(*teacher, "input_df")
        penalty_controls(settings, clauses=not address.presenting())
        settings.controls(folded=("activation", "max_units", "bound", "eta"))
        edit_button(settings)


@main_panel
def lab() -> None:
    tabs(settings, "topic", TOPICS)
    controls, picture = layout.controls_and_picture()
    with controls:
        controls_for(settings["topic"])
    with picture, refusals(), offering():
        VIEWS[settings["topic"]]()


@panel
def explanations() -> None:
    layout.try_these(
        "identifiability",
        {
            "A silent unit goes anywhere": {"valley": "silent"},
            "A unit that has melted": {"topic": "melting", "w2": 0},
            "Far from χ²": {"topic": "ratio", "bound": 100, "n": 3200},
            "Heavy tails": {"topic": "hypotheses", "input_df": 4},
        },
    )
    show_offered()


lab()
explanations()
