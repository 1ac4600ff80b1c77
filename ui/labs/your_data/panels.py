"""The verdict on a table, a closer look at it, and what can be taken away."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import pandas as pd
import streamlit as st

import core
from core.analysis.predictions import predictions
from core.analysis.roles import Roles
from core.analysis.sample import Sample
from core.analysis.words import listed
from core.limits import quoted
from core.plots import analysis as plots
from core.plots.selection.scores import score_bars, score_table
from ui.compute.task import Private
from ui.kit import address
from ui.kit.board import board
from ui.kit.compute import compute
from ui.kit.fields import Choice, Several
from ui.kit.panels import main_panel, notice, panel, refusals
from ui.kit.session import session
from ui.labs.your_data import preview, source
from ui.labs.your_data.settings import SETTINGS as settings
from ui.labs.your_data.tasks import REPLICATES, Analysing, Comparing, Resampling, Step, with_inputs
from ui.site import layout, navigation, network_files, own_table

Kind = TypeVar("Kind")

_SLOW_ROWS = 10_000  # from here on, BIC's choice is shown while the held-out rows are awaited


@dataclass(frozen=True)
class _Work:
    """The analysis of the current table, as far as it has got."""

    origin: source.Source
    table: core.Table
    task: Analysing
    steps: Sequence[Step]

    def latest(self, kind: type[Kind]) -> Kind | None:
        return next((step for step in reversed(self.steps) if isinstance(step, kind)), None)

    @property
    def roles(self) -> Roles:
        return self.latest(Roles) or Roles(self.task.target or "", self.task.inputs or [], {})


@dataclass
class _Loaded:
    network: Private[core.Regressor] | None = None
    source_key: str = ""


def _work(read: Private[core.Table] | None) -> _Work | None:
    if not read or not (origin := source.current()):
        return None
    frame = read.value.frame
    names = dict(enumerate(frame.columns, 1))
    target, inputs = names.get(settings["target"]), settings["inputs"]
    task = Analysing(
        read if origin.is_private else origin.name,
        target,
        inputs if inputs is None else [names[place] for place in inputs if place in names],
        settings["seed"],
        None if settings["max_units"] == "auto" else int(settings["max_units"]),
        settings["log"],
        tuple(row for row in settings["without"] if row in frame.index),
        settings["keep_codes"],
    )
    return _Work(origin, read.value, task, compute(task).items)


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture()
    with controls:
        source.controls()
    with picture, refusals():
        if not (work := _work(source.table_or_obstacle())):
            own_table.choose(None)
            return
        with controls:
            _column_controls(work)
            if _offer_to_other_pages(work) and not address.presenting():
                navigation.link("training", "Train a network on this table", {"dataset": "own"})
        _show(work)


def _column_controls(work: _Work) -> None:
    places, roles = _places(work), work.roles
    options = {str(place): name for name, place in places.items()}
    target = str(places.get(roles.target, ""))
    others = {place: name for place, name in options.items() if place != target}
    shown_as = {
        "target": Choice("Target y", target, options),
        "inputs": Several("Inputs x", tuple(str(places[name]) for name in roles.inputs), others),
    }
    settings.controls("target", "inputs", folded=("log", "max_units", "seed"), shown_as=shown_as)


def _show(work: _Work) -> None:
    if len(work.table.frame.columns) < 2:
        raise core.InputError(
            "The table has one column, and an input and a target take two. If the file has more, "
            "choose its separator under “Reading options” below."
        )
    if refusal := work.latest(core.InputError):
        raise refusal
    if found := work.latest(core.Analysis):
        rows = preview.summary(work.origin, work.table, found.selection.n)
        board(
            "your-data",
            plots.verdict(found, rows),
            *plots.overview(found, one_row=address.presenting()),
            on_pick=lambda event: _apply(found.remarks[int(event["pick"])].remedy, work),
        )
        return
    early = work.latest(core.Selection)
    views = (
        [plots.awaited(early), score_bars(early, span=12)]
        if early and early.n >= _SLOW_ROWS
        else []
    )
    board("your-data", *views, status=f"{work.latest(str) or 'Preparing the columns'}…")


def _apply(remedy: core.Remedy | None, work: _Work) -> None:
    """Turn a remedy's keywords of `core.analyse` into the link's settings."""
    names, options = {"log_target": "log", "without_rows": "without"}, {}
    for name, value in remedy.options.items() if remedy else ():
        if name == "inputs":
            value = tuple(_places(work)[column] for column in value)
        options[names.get(name, name)] = str(value) if name == "max_units" else value
    settings.update(**options)


def _places(work: _Work) -> dict[str, int]:
    return {name: place for place, name in enumerate(work.table.frame.columns, 1)}


def _offer_to_other_pages(work: _Work) -> bool:
    if not (sample := work.latest(Sample)):
        own_table.choose(None)
        return False
    decided_by = work.origin.key, sample.coding, sample.without_rows
    key = hashlib.sha256(repr(decided_by).encode()).hexdigest()
    if not (own := own_table.current()) or own.key != key:
        code = _examples_code(work, sample)
        name, raw = work.origin.name, work.table.frame
        own_table.choose(own_table.OwnTable(name, sample.examples, key, code, raw))
    return True


@panel
def closer_look() -> None:
    if (work := _work(source.table())) and (found := work.latest(core.Analysis)):
        st.header("A closer look", anchor=False)
        settings.controls("bootstrap")
        resampled = compute(Resampling(work.task)) if settings["bootstrap"] else None
        board(
            "every-k",
            plots.residual_chart(found, span=7),
            plots.sureness_chart(found.selection, resampled.items if resampled else (), span=5),
            replace(score_table(found.selection), span=7),
            score_bars(found.selection, span=5),
            status=resampled.status("Resampling", REPLICATES) if resampled else "",
        )


@panel
def what_was_read() -> None:
    work = _work(source.table())
    preview.show(work.roles if work else Roles("", [], {}))


@panel
def take_away() -> None:
    work = _work(source.table())
    if not work or not (work.latest(core.Analysis) or work.latest(core.InputError)):
        return
    found, sample = work.latest(core.Analysis), work.latest(Sample)
    coding, frame = sample.coding if sample else None, work.table.frame
    loaded = session().own(_Loaded)
    networks = {"": found.model} if found else {}

    def use(network: core.Regressor) -> None:
        with_inputs(network, coding).predict(frame.head())  # refuses a table without its inputs
        loaded.network, loaded.source_key = Private(network), work.origin.key
        settings.update()

    st.header("Take it away", anchor=False)
    if found:
        layout.reproduce(_analysis_code(work, found))
    buttons = st.container(horizontal=True, vertical_alignment="bottom")
    network_files.load_button("regressor", core.Regressor, use, "Try a saved network on this table")
    if loaded.network:
        try:
            networks["loaded network’s "] = _try(loaded, work, found)
        except core.InputError as refusal:
            notice(f"The loaded network is not applied to this table. {refusal}", "info")
    with buttons:
        if networks:
            source.download_predictions(lambda: _added_columns(networks, found, frame))
        if found:
            network_files.save_button(found.model)


def _try(loaded: _Loaded, work: _Work, found: core.Analysis | None) -> core.Regressor:
    """Show the loaded network's error on this table, and return it with its inputs named."""
    assert loaded.network
    saved, sample = loaded.network.value, work.latest(Sample)
    if not saved.coding and loaded.source_key != work.origin.key:
        raise core.InputError("It does not name its inputs, and was loaded for another table.")
    coding = sample.coding if sample else None
    network = with_inputs(saved, coding)
    is_rival = found and network.coding and network.coding.target.name == found.target
    rival = found.model if found and is_rival else None
    answer = compute(Comparing(loaded.network, work.task.table, coding, rival))
    note = core.describe_network(saved)
    if coding and not saved.coding:
        note += f" Here they are {listed(list(map(quoted, coding.input_names)), 20)}."
    views = [plots.comparison_table(item, note) for item in answer.items]
    board("loaded", *views, status=answer.status("Predicting"))
    return network


def _added_columns(
    networks: dict[str, core.Regressor], found: core.Analysis | None, frame: pd.DataFrame
) -> pd.DataFrame:
    added = [predictions(network, frame).add_prefix(whose) for whose, network in networks.items()]
    if found and found.misses.allows(plots.LEVEL):
        ends = found.interval(frame, plots.LEVEL)[["low", "high"]]
        added.insert(1, ends.add_prefix(f"{plots.LEVEL:.0%} interval, "))
    return pd.concat(added, axis="columns")


def _positions(work: _Work) -> list[int]:
    """Of the rows to leave out: `read_table` counts rows from 0, and the page as a spreadsheet."""
    return [int(work.table.frame.index.searchsorted(row)) for row in work.task.without_rows]


def _analysis_code(work: _Work, found: core.Analysis) -> str:
    options = {
        "inputs": found.inputs if work.task.inputs else None,
        **{name: getattr(work.task, name) for name in ("seed", "max_units", "log_target")},
        **{"without_rows": _positions(work), "keep_codes": work.task.keep_codes},
    }
    given = "".join(f", {name}={value!r}" for name, value in options.items() if value)
    resampling = f"print(found.bootstrap(replicates={REPLICATES}, seed={work.task.seed}))\n"
    return (
        f"{work.origin.code()}found = core.analyse(table, {found.target!r}{given})\n"
        "print(found, found.errors, sep='\\n')\n"
        "predictions = found.predict(table)\n"
        + "intervals = found.interval(table)\n" * found.misses.allows(plots.LEVEL)
        + (resampling if settings["bootstrap"] else "")
    )


def _examples_code(work: _Work, sample: Sample) -> str:
    table = f"table.drop({_positions(work)})" if sample.without_rows else "table"
    columns = f"{table}, {sample.roles.inputs!r}, {sample.roles.target!r}"
    if not sample.codes and not work.task.log_target:
        return f"{work.origin.code()}examples = core.table_examples({columns})\n"
    codes = {name: list(counts) for name, counts in sample.codes.items()}
    return (
        f"{work.origin.code()}coding = core.Coding.of({columns}, {codes}, {work.task.log_target})\n"
        f"examples = coding.examples({table})\n"
    )
