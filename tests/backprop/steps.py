"""What the browser tests of the backpropagation pages share."""

import numpy as np

TALL = 2000  # every panel is on screen
PAUSED = {"reduced_motion": "reduce"}  # nothing plays by itself


def caption(visitor):
    return visitor.page.locator(".player .caption").inner_text()


def wait_for_caption(visitor, text):
    visitor.page.locator(".player .caption").get_by_text(text, exact=True).wait_for(timeout=90_000)
    return visitor.settle()


def scrub(visitor, position):
    script = "(range, to) => { range.value = to; range.dispatchEvent(new Event('input')) }"
    visitor.page.locator(".player input").evaluate(script, position)
    return visitor.settle()


def take(visitor, name, view=None):
    place = visitor.view(view) if view else visitor.page
    return visitor.download(place.get_by_role("button", name=name))


def value_of(visitor, name):
    return visitor.field(name).locator("input, textarea").first.input_value()


def rows_of(locator):
    """How many of the elements are on each line, from the top."""
    tops = locator.evaluate_all("all => all.map(each => each.getBoundingClientRect().top)")
    return np.unique(np.round(tops), return_counts=True)[1].tolist()
