"""What happens when the server starts and stops."""

import gc
import importlib
import pkgutil
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

import ui
from core.threads import serial_blas, usable_cores
from core.warm_up import compile_kernels
from ui.compute.pool import POOL
from ui.host import assets, heap, replies, services, uploads

_MOST_WORKERS = 4  # each takes about 200 MB


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Pay for compiling, imports and compression before the first visitor does."""
    heap.keep_small()
    modules = [module.name for module in pkgutil.walk_packages(ui.__path__, "ui.")]
    print("  Compiling the inner loops. Later starts reuse the result.", flush=True)
    compile_kernels()  # before the workers start, so that they find it on disk
    tasks = [name for name in modules if name.endswith(".tasks")]
    POOL.start(min(usable_cores(), _MOST_WORKERS), preload=tasks)
    for module in modules:
        importlib.import_module(module)
    assets.compressed("plotly.js")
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


def options() -> dict[str, Any]:
    """What `st.App` needs."""
    routes = [*assets.routes(), *services.routes()]
    middleware = [*assets.middleware(), Middleware(uploads.within_budget)]
    return {"routes": routes, "middleware": middleware, "lifespan": lifespan}


def _address() -> str:
    host, port, base = map(
        st.get_option, ("browser.serverAddress", "server.port", "server.baseUrlPath")
    )
    return f"http://{host}:{port}/{base.strip('/')}"
