"""How many hidden units does your own table support?"""

import hashlib
from dataclasses import replace

import streamlit as st

import core
from core.limits import InputError
from core.plots.views import View
from core.tables import limits
from ui.kit import address
from ui.kit.board import board
from ui.kit.panels import main_panel, notice, panel, refusals
from ui.labs.your_data import analysis, columns, figures, preview, source
from ui.labs.your_data.settings import SETTINGS as settings
from ui.selection.scores import score_bars, score_table
from ui.site import layout, navigation, network_files, own_table

layout.header(
    "Your data",
    "Bring a table, choose what to predict, and see how many hidden units it supports.",
    settings,
)


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture()
    with controls:
        source.controls()
    with picture, refusals():
        if not (origin := source.current()):
            own_table.choose(None)
            notice(
                f"Upload a file or paste cells: up to {limits.MAX_MEGABYTES} MB and "
                f"{limits.MAX_ROWS:,} rows. Your table stays in the server’s memory, for you "
                "alone, and is dropped when you reload or leave.",
                "info",
            )
            return
        table = source.read(origin)
        if isinstance(table, str):
            board("your-data", status=table)
            return
        if isinstance(table, core.AmbiguousTableError):
            preview.ask(table)
            return
        roles = columns.roles_in(table)
        with controls:
            columns.controls(table, roles)
            settings.controls("max_units", folded=("seed",))
        own = columns.adopt(origin, table, roles)
        if not address.presenting():
            with controls:
                navigation.link("training", "Train a network on this table", {"dataset": "own"})
        show(analysis.follow(origin, own), len(own.examples), preview.summary(origin, table, own))


def show(result: analysis.Analysis | str, rows: int, rows_line: str) -> None:
    if isinstance(result, str):
        board("your-data", status=result)
        return
    verdict = figures.verdict(result.choice, rows, settings.at_rest["max_units"], rows_line)
    board("your-data", verdict, *arranged(result))


def arranged(result: analysis.Analysis) -> list[View]:
    effects = result.effects
    span = 5 if len(effects) == 1 else 4
    scores = score_bars(result.choice, span=span, height=figures.HEIGHT)
    if address.presenting():
        if len(effects) == 1:
            return [replace(chart, height=340) for chart in (*effects, scores)]
        return [replace(scores, span=12, height=165), *effects]
    held_out = figures.held_out_table(result.held_out, span)
    if len(effects) == 1:
        return [*effects, scores, result.residuals, held_out]
    return [scores, replace(result.residuals, height=figures.HEIGHT), held_out, *effects]


@panel
def what_was_read() -> None:
    if not (origin := source.current()):
        return
    st.header("What was read", anchor=False)
    table = source.table_or_none(origin)
    if origin.is_private:
        preview.options_controls(origin, table)
    if table:
        roles = columns.roles_in(table)
        views = preview.account(table, roles), preview.column_table(table, roles)
        board("preview", *views, preview.first_rows(table))


@panel
def take_away() -> None:
    try:
        origin = source.current()
        if not origin or not (table := source.table_or_none(origin)):
            return
        own = columns.adopt(origin, table, columns.roles_in(table))
        result = analysis.follow(origin, own)
    except InputError:  # the main panel gives the reason
        return
    if isinstance(result, str) or result.choice.n < len(own.examples):
        return

    def use(network: core.Regressor) -> None:
        if network.d != len(own.inputs):
            raise InputError(f"It takes {network.d} inputs, not the {len(own.inputs)} chosen.")
        st.session_state[source.LOADED] = network

    networks = {"": result.choice.model}
    loaded = st.session_state.get(source.LOADED)
    if loaded and loaded.d == len(own.inputs):
        networks["loaded network’s "] = loaded
    st.header("Take it away", anchor=False)
    board("every-k", score_table(result.choice))
    layout.reproduce(analysis.code(own, result))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # Streamlit tells large downloads apart by a sample of their bytes, and by their names.
        tag = hashlib.sha256(own.key.encode()).hexdigest()[:8]
        layout.download_csv(
            "Download the rows and predictions as CSV",
            f"predictions-{tag}.csv",
            lambda: analysis.predictions(own.examples, networks),
        )
        network_files.save_button(result.choice.model)
    network_files.load_button("regressor", core.Regressor, use, "Try a saved network on this table")
    if len(networks) > 1:
        board("loaded", *analysis.follow_loaded(own, *networks.values()))


lab()
what_was_read()
take_away()
