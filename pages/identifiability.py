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

EQUATIONS = r"""
The truth is $a^0 \tanh(w^0 x)$, with $a^0 = 1.5$ and $w^0 = 2$. The network
$\beta + a_1 \tanh(w^0 x) + a_2 \tanh(b_2 + w_2 x)$ gives it on each of these sets:
$$
\begin{array}{ll}
\text{twins} & b_2 = 0,\ w_2 = w^0,\ a_1 + a_2 = a^0,\ \beta = 0 \\
\text{silent} & a_2 = 0,\ a_1 = a^0,\ \beta = 0 \\
\text{melted} & w_2 = 0,\ a_1 = a^0,\ \beta = -a_2 \tanh b_2
\end{array}
$$
The hypotheses, from J. Rynkiewicz's *Consistent estimation of the architecture of
multilayer perceptrons*:
- **H-1.** A network that gives the true function has the true $\beta$ and the true
  $\sum_i a_i\,\delta_{(b_i, w_i)}$. Since $(a, b, w)$ and $(-a, -b, -w)$ are the same tanh unit,
  this needs a sign convention.
- **H-2.** $E\|X\|^6 < \infty$.
- **H-3.** The functions $x_k x_l\,\varphi''$, $\varphi''$, $x_k\,\varphi'$ and $\varphi'$, taken at
  each true unit's $b_i^0 + w_i^{0\top} x$, are linearly independent in $L^2$.
- **H-4.** $p_n$ is increasing, $p_n(k_1) - p_n(k_2) \to \infty$ for $k_1 > k_2$, and
  $p_n(k)/n \to 0$.

They are sufficient, not necessary: when one fails, $\hat k$ may or may not find $k^0$.
"""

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
    layout.equations(EQUATIONS)


lab()
explanations()
