"""Neurarium, as installed. Its Python interface is `from neurarium import core`."""

from importlib.metadata import version

__version__ = version("neurarium")
