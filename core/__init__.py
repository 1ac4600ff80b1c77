"""The mathematics behind the dashboard, for use from Python. See docs/python.md."""

from .backprop import *  # noqa: F403
from .limits import InputError as InputError
from .recurrent import *  # noqa: F403
from .selection import *  # noqa: F403
