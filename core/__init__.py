"""The mathematics behind the dashboard, for use from Python. See docs/python.md.

The examples in `help` follow `from neurarium import core`.
"""

import typing as _typing

from . import analysis, backprop, recurrent, selection, tables
from .analysis import *  # noqa: F403
from .backprop import *  # noqa: F403
from .coding import Coding
from .description import describe_network
from .limits import InputError
from .plotting import plot
from .recurrent import *  # noqa: F403
from .saving import load_network, network_to_json, save_network
from .selection import *  # noqa: F403
from .tables import *  # noqa: F403

__version__ = "0.2.0"

# BICRegressor is left out, so that `import *` needs no scikit-learn.
__all__ = [
    "Coding",
    "InputError",
    "describe_network",
    "load_network",
    "network_to_json",
    "plot",
    "save_network",
]
__all__ += analysis.__all__
__all__ += backprop.__all__
__all__ += recurrent.__all__
__all__ += selection.__all__
__all__ += tables.__all__

if _typing.TYPE_CHECKING:
    from .scikit import BICRegressor as BICRegressor
else:

    def __getattr__(name: str) -> type:
        if name != "BICRegressor":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .scikit import BICRegressor

        return BICRegressor
