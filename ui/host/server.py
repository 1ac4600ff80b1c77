"""What happens when the server starts and stops."""

import gc
import importlib
import pkgutil
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

import ui
from core.threads import serial_blas
from ui import calculator
from ui.host import assets, heap, replies, uploads
from ui.pool import POOL


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Pay for imports and compression before the first visitor does."""
    heap.keep_small()
    modules = [module.name for module in pkgutil.walk_packages(ui.__path__, "ui.")]
    POOL.start(preload=modules)
    for module in modules:
        importlib.import_module(module)
    assets.compressed("plotly.js")
    calculator.calculate(int)
    gc.freeze()  # collections need not walk the libraries
    sys.setswitchinterval(0.001)  # a short rerun should not wait long behind a slow one
    if not st.get_option("server.headless"):
        # Streamlit opens no browser for an st.App. The port accepts visitors once this has yielded.
        threading.Timer(0.3, webbrowser.open, [_address()]).start()
    try:
        # BLAS keeps to one thread, since visitors fill the cores.
        with serial_blas(), uploads.kept_private(), replies.never_dropped():
            yield
    finally:
        POOL.stop()
        calculator.stop()


def _address() -> str:
    host, port, base = map(
        st.get_option, ("browser.serverAddress", "server.port", "server.baseUrlPath")
    )
    return f"http://{host}:{port}/{base.strip('/')}"
