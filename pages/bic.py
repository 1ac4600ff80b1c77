"""Watch a penalised likelihood find the true number of hidden units as the sample grows."""

import core
from ui.kit import address
from ui.kit.panels import main_panel, notice, panel, refusals
from ui.selection import many_samples, one_sample
from ui.selection.controls import penalty_controls, tabs
from ui.selection.experiment import Experiment, remarks
from ui.selection.fields import BIC as settings
from ui.selection.running import offering, show_offered
from ui.selection.teacher_fields import as_edited, edit_button, teacher_controls
from ui.site import layout
from ui.site.network_files import load_button

layout.header(
    "Model selection",
    "As points arrive, the chosen number of units k̂ settles on the true one, k⁰: play one sample, "
    "or study many.",
    settings,
)


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture()
    studying = settings["study"]
    with controls:
        tabs(settings, "study", {False: "One sample", True: "Many samples"})
        main = (*teacher_controls(settings), "sigma")
        own = "replicates" if studying else "k"
        rare = ("eta", "activation", "input_df", "min_units", "estimate_sigma")
        if address.presenting():
            settings.controls(*main, "seed", folded=("max_units", "bound", own))
        else:
            settings.controls(*main, "max_units", "bound", "seed", own)
        penalty_controls(settings, menu=not studying)  # a study shows every penalty of the menu
        settings.controls(folded=(*rare, "sizes" if studying else "along"))
        edit_button(settings)
    with picture, refusals(), offering():
        (many_samples if studying else one_sample).show()
        for text in remarks(settings.at_rest):
            notice(text, "info")


def use_as_teacher(network: core.Regressor) -> None:
    changes = as_edited(network)
    Experiment.of(settings.values | changes).check()
    settings.update(**changes)


@panel
def explanations() -> None:
    layout.try_these(
        "bic",
        {
            "BIC climbs to 1, AIC does not": {"study": "true"},
            "Underfitting": {"k": 1},
            "Overfitting": {"k": 6, "n": 40},
            "Too heavy a penalty": {"penalty": "linear", "n": 20_000},
            "A faint unit takes many more points": {"teacher": "faint-step", "n": 100},
        },
    )
    show_offered()
    load_button("teacher-file", core.Regressor, use_as_teacher, "Load a network as the teacher")


lab()
explanations()
