"""The mathematics behind the dashboard, for use from Python. See docs/python.md."""

from .analysis import *  # noqa: F403
from .backprop import *  # noqa: F403
from .coding import Coding as Coding
from .description import describe_network as describe_network
from .limits import InputError as InputError
from .recurrent import *  # noqa: F403
from .saving import load_network as load_network
from .saving import network_to_json as network_to_json
from .saving import save_network as save_network
from .selection import *  # noqa: F403
from .tables import *  # noqa: F403
