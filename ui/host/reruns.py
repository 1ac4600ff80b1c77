"""Takes out of every rerun the work of Streamlit's that the pages have no use for.

Together it is a fifth of the server's time for one change. tests/kit/test_reruns.py guards it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

from streamlit import config
from streamlit.components.v2.bidi_component import main as components


@contextmanager
def kept_light() -> Iterator[None]:
    """For the life of the server."""
    with (
        # A presenter lets a script write to a component's state. It makes a class at each reading.
        patch.object(components, "make_bidi_component_presenter", lambda *_: None),
        # Each rerun looks for the theme among all the options, six times.
        patch.object(config, "get_options_for_section", cache(config.get_options_for_section)),
    ):
        yield
