"""The image law: a band of u, its way through f_g, and the same neurons among the activations."""

from dataclasses import replace

import numpy as np

from ..recurrent.summary import X_EDGES, Summary
from .ensemble import CHOSEN, steps, transfer_function, u_bars, u_histogram, x_histogram
from .numbers import fixed
from .views import Chart, Markup, Spec, View, line

_LAW_OF_X = """<p class="note">The band keeps its neurons, so it keeps its area. Where
f<sub>g</sub> is steep it is spread thin, and where f<sub>g</sub> is flat it is piled high. So the
density of x is that of u, divided by the slope of f<sub>g</sub>:</p>
<math display="block"><msub><mtext>p</mtext><mtext>x</mtext></msub><mtext>(x)</mtext><mo>=</mo>
<mfrac><mrow><msub><mtext>p</mtext><mtext>u</mtext></msub><mtext>(u)</mtext></mrow>
<mtext>2 g x (1 − x)</mtext></mfrac><mtext>, at u</mtext><mo>=</mo>
<mfrac><mtext>atanh(2 x − 1)</mtext><mtext>g</mtext></mfrac></math>"""


def band_views(now: Summary, reach: float, centre: float, width: float, height: int) -> list[View]:
    """The band's ends are moved to the nearest edges of the summary's bins."""
    edges = now.u_edges
    first, last = (int(abs(edges - centre - side * width / 2).argmin()) for side in (-1, 1))
    first = min(first, len(edges) - 2)
    last = max(last, first + 1)
    ends, below = edges[[first, last]], now.u_below[[first, last]]
    share = f"{below[1] - below[0]:.1%} of the neurons"

    # The band is drawn up to the bars, even where it covers only part of one.
    bar_edges, bar_below = u_bars(now)
    inside = np.unique(bar_edges.clip(*ends))
    u_band = steps(inside, np.interp(inside, bar_edges, bar_below), CHOSEN, "band", width=0)

    # f_g keeps the order of the neurons, so those of the band have the same ranks in x as in u.
    x_band = steps(X_EDGES, now.x_below.clip(*below), CHOSEN, "its image", width=0)

    u = np.linspace(ends[0], ends[1], 25)
    x = now.law.net.transfer(u)
    rising = line(np.r_[ends[0], u, ends[1]], np.r_[0, x, 0], CHOSEN, width=1)
    leaving = line(np.r_[reach, u, reach], np.r_[x[0], x, x[-1]], CHOSEN, width=1)

    u_note = f"{share} have u from {fixed(ends[0], 3)} to {fixed(ends[1], 3)}."
    x_note = f"The same {share} have x from {fixed(x[0], 3)} to {fixed(x[-1], 3)}."
    if now.t_m == 0:
        u_note, x_note = "Raise t_m to 1 to have a band.", ""
    solid, ribbon = {"fill": "tozeroy", "fillcolor": CHOSEN}, {"fill": "toself"}
    potentials = _with(u_histogram(now, reach, height=height), u_band | solid, note=u_note)
    return [
        replace(potentials, pickable=True),
        _with(transfer_function(now, reach, height=height), rising | ribbon, leaving | ribbon),
        _with(x_histogram(now, height=height, top=7.5), x_band | solid, note=x_note),
        Markup("image-law", "The law of x is the image law of u", _LAW_OF_X),
    ]


def _with(chart: Chart, *areas: Spec, note: str = "") -> Chart:
    return replace(chart, data=[*chart.data, *areas], note=note)
