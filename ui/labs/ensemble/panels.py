"""The panels of the ensemble page."""

from functools import lru_cache, partial
from itertools import pairwise

import pandas as pd
import streamlit as st

import core
from core.plots import ensemble as plots
from core.plots import protocol as film
from core.plots.band import band_views
from core.recurrent.experiment import Experiment
from core.recurrent.protocol import WATCHED, Protocol
from core.recurrent.summary import Summary, u_reach
from ui.compute.task import Answer
from ui.kit import address
from ui.kit.board import board
from ui.kit.compute import compute, so_far
from ui.kit.panels import main_panel, panel
from ui.kit.player import Frame, player
from ui.kit.widget import Event
from ui.labs.ensemble.settings import EXPERIMENT, SETTINGS, experiment_of, pin_name, shared_query
from ui.labs.ensemble.tasks import sweeps_of
from ui.site import layout, navigation

MOST_ROWS_TO_DOWNLOAD = 100_000
_RARE = ("sigma_theta", "j_bar", "n_neurons", "seed")
_CONTROLS = {  # by view, after the gain and the threshold: those in sight, and those folded
    "laws": (("sigma_j", "t_m"), (*_RARE, "networks", "pooled")),
    "experiment": (("sigma_j", "t_m"), _RARE),
    "band": (("band_at", "band_width"), ("sigma_j", "t_m", *_RARE, "networks", "pooled")),
}
_mean_field = lru_cache(maxsize=256)(core.mean_field)  # each position of a drag asks for its start


@main_panel
def lab() -> None:
    view = SETTINGS["view"]
    controls, picture = layout.controls_and_picture()
    with controls:
        shown, folded = _CONTROLS[view]
        SETTINGS.controls("g", "theta_bar", *shown, folded=folded)
    with picture:
        SETTINGS.controls("view")
        SETTINGS.follow_drags(_draw)
        if view == "laws":
            _offer_more_networks()
    with controls:
        if view == "laws":
            _pin_buttons()
        if not address.presenting():
            query = shared_query(SETTINGS.values)
            navigation.link("dynamics", "One network at these settings", query)


def _draw() -> None:
    experiment = experiment_of(SETTINGS.values)
    if SETTINGS["view"] == "experiment":
        return _play(Protocol(experiment.net, experiment.t_m, experiment.seed))
    answer = _simulate(experiment)
    status, height = answer.status("Simulating"), 225 if address.presenting() else 325
    if (now := answer.last) is None:
        return board("ensemble", status=status)
    at_rest = experiment_of(SETTINGS.at_rest)
    reach = u_reach(_mean_field(at_rest.net, at_rest.t_m) if SETTINGS.dragging else now.law)
    if SETTINGS["view"] == "band":
        views = band_views(now, reach, SETTINGS["band_at"], SETTINGS["band_width"], height)
        return board("ensemble", *views, status=status, on_pick=_move_band)
    pins = [
        (f"Pinned: {pin_name(pin, SETTINGS.values)}", found)
        for pin in SETTINGS["pin"]
        if (found := _simulate(experiment_of(pin)).last)
    ]
    read = "all of them read" if experiment.pooled else "one read in each"
    note = f"{now.networks:,} networks of {experiment.net.n_neurons:,} neurons, {read}."
    board(
        "ensemble",
        plots.u_histogram(now, reach, pins, height),
        plots.transfer_function(now, reach, pins, height),
        plots.x_histogram(now, pins, height),
        plots.moment_table(now, pins),
        plots.kurtosis_scale(now, pins, note),
        status=status,
    )


def _play(protocol: Protocol) -> None:
    protocol.experiment.check_size()
    answer = compute(protocol)
    if (played := answer.last) is None:
        return board("protocol", status=answer.status("Simulating"))
    stages = film.stages(played)

    def frame(index: int) -> Frame:
        charts = film.charts(played, stages[index])
        return Frame(film.caption(stages[index]), {chart.key: chart for chart in charts})

    position = min(SETTINGS["frame"], len(stages) - 1)
    player(
        "protocol",
        "Progress of the experiment",
        frame,
        ready=len(stages),
        run=answer.key,
        position=position,
        on_stop=lambda index: SETTINGS.update(frame=index),
        fps=film.FRAMES_A_SECOND,
        autoplay=position == 0,
        strides=("step",),
        # The buttons skip the frames that only hold a picture.
        levels=[0, *(-1 if stage is before else 0 for before, stage in pairwise(stages))],
    )
    board("protocol", *film.charts(played, stages[-1 if SETTINGS.dragging else position]))


def _move_band(event: Event) -> None:
    SETTINGS.edit({"edits": {"band_at": str(round(20 * event["x"]) / 20)}})


def _simulate(experiment: Experiment) -> Answer[Summary]:
    experiment.check_size()
    return compute(experiment)


def _pin_buttons() -> None:
    if not address.offers(*SETTINGS.fields):
        return
    pins, now = SETTINGS["pin"], {name: SETTINGS[name] for name in EXPERIMENT.fields}
    is_free = so_far(experiment_of(now)).done and now not in pins and len(pins) < plots.MOST_PINS
    add = partial(SETTINGS.update, pin=(*pins, now))
    st.button(
        "Pin for comparison", "pin", icon=":material/keep:", on_click=add, disabled=not is_free
    )
    for index, pin in enumerate(pins):
        drop = partial(SETTINGS.update, pin=pins[:index] + pins[index + 1 :])
        label = f"Unpin {pin_name(pin, now)}"
        st.button(label, f"unpin-{index}", type="tertiary", icon=":material/close:", on_click=drop)


def _offer_more_networks() -> None:
    experiment = experiment_of(SETTINGS.values)
    shown, more = so_far(experiment), experiment.more_networks()
    if not (shown.done and shown.last and shown.last.no_error_reason):
        return
    if more < 1.5 * experiment.networks:
        st.caption("More networks would be too many for a shared server: Python can run them.")
    elif address.offers("networks"):
        st.button(f"Try {more:,} networks", on_click=partial(SETTINGS.update, networks=more))


@panel
def take_away() -> None:
    experiment, remark = experiment_of(SETTINGS.values), ""
    if SETTINGS["view"] == "experiment":
        experiment = Protocol(experiment.net, experiment.t_m, experiment.seed).experiment
        remark = (
            f"# The page puts the {len(WATCHED)} networks it shows in place of as many of these.\n"
        )
    layout.reproduce(
        f"{remark}net = core.{experiment.net!r}\n"
        f"sample = core.simulate(net, t_m={experiment.t_m}, networks={experiment.networks}, "
        f"pooled={experiment.pooled}, seed={experiment.seed})\n"
        "print(sample.moments())\n"
        f"print(core.mean_field(net, t_m={experiment.t_m}).moments())"
    )
    part = experiment.first_networks(MOST_ROWS_TO_DOWNLOAD)
    part.check_size()
    what = "the sample" if part == experiment else f"the first {part.networks:,} networks"
    layout.download_csv(f"Download {what} as CSV", "sample.csv", partial(_rows, part))


def _rows(experiment: Experiment) -> pd.DataFrame:
    return experiment.sample().to_frame()


@panel
def sweeps() -> None:
    st.header("The moments against time, gain and threshold", anchor=False)
    experiment = experiment_of(SETTINGS.values)
    experiment.check_size()
    answers = {sweep: compute(sweep) for sweep in sweeps_of(experiment)}
    st.caption(
        f"Points: simulation of {next(iter(answers)).experiment.networks:,} networks, ± one "
        "standard error. A hollow point's error is unknown, because rare networks decide it. "
        "Orange lines: mean field. Dotted line: the current setting."
    )
    charts = [
        draw(sweep.parameter, sweep.places, answer.items, SETTINGS[sweep.parameter])
        for draw in (plots.moments_against, plots.shape_against)
        for sweep, answer in answers.items()
    ]
    status = max(answer.status("Simulating") for answer in answers.values())
    board("sweeps", *charts if any(each.items for each in answers.values()) else [], status=status)
