"""The panels of the dynamics page."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import streamlit as st

import core
from core.plots.dynamics import members, motion, network, phases, sensitivity
from core.plots.dynamics.parts import reach
from core.plots.views import View
from core.recurrent.limits import NETWORK
from ui.kit import address
from ui.kit.board import board
from ui.kit.compute import compute
from ui.kit.panels import main_panel, panel
from ui.kit.widget import Event
from ui.labs.dynamics import tasks
from ui.labs.dynamics.settings import EXAMPLES, PRESETS, SETTINGS
from ui.labs.dynamics.tasks import Watch
from ui.labs.ensemble.settings import network_of, shared_query
from ui.site import layout, navigation

_MOST_VALUES_TO_DOWNLOAD = 250_000
_MOVES = {
    "Lower g": ("g", -0.5),
    "Raise g": ("g", 0.5),
    "Lower θ̄": ("theta_bar", -0.05),
    "Raise θ̄": ("theta_bar", 0.05),
}


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture()
    with controls:
        folded = ("sigma_j", "sigma_theta", "j_bar", "n_neurons", "steps")
        SETTINGS.controls("g", "theta_bar", "seed", folded=folded)
        if address.chosen_controls() is None:
            with st.container(horizontal=True, gap="xsmall", key="dynamics-presets"):
                for label, values in PRESETS.items():
                    st.button(label, on_click=SETTINGS.apply_preset, args=[values], width="stretch")
        if not address.presenting():
            query = shared_query(SETTINGS.at_rest)
            navigation.link("ensemble", "The ensemble at these settings", query)
    with picture:
        SETTINGS.follow_drags(_draw_network)


def _draw_network() -> None:
    watch, rest = _watch(SETTINGS.values), _watch(SETTINGS.at_rest)
    answer = compute(watch)
    loss: core.StabilityLoss | str | None = "on release"
    if watch.any_gain.net == rest.any_gain.net:
        found = compute(tasks.Loss(watch.any_gain.net, watch.seed))
        loss = found.last if found.done else "searching…"
    if (now := answer.last) is None:
        board("network", status=answer.status("Simulating"))
        return
    before = (compute(rest).last if watch != rest else None) or now
    table = network.summary(now, loss, watch.seed)
    if (watch.net.n_neurons, watch.steps) != (SETTINGS["n_neurons"], SETTINGS["steps"]):
        largest = (
            f"This page follows at most {watch.steps:,} steps of {watch.net.n_neurons} neurons."
        )
        table = replace(table, note=f"{table.note} {largest}")
    scale = 0.82 if address.presenting() else 1  # heights grow with the type, but not the screen
    upper, lower = round(270 * scale), round(215 * scale)
    board(
        "network",
        table,
        network.spectrum(now, before, upper),
        network.return_map(now, before, upper),
        network.traces(now, before, lower),
    )


@panel
def infinite_networks() -> None:
    st.header("Where large networks turn chaotic", anchor=False)
    net = replace(network_of(SETTINGS.at_rest), n_neurons=2)
    tops = _top("g"), _top("theta_bar")
    plane = compute(tasks.Diagram(replace(net, g=0, theta_bar=0), *tops)).last
    section = compute(tasks.Section(replace(net, g=0), _top("g"))).last
    now = compute(_watch(SETTINGS.at_rest)).last
    views: list[View] = []
    if plane and section and now:
        change, gains, means = section
        views = [phases.diagram(plane, net), phases.branches(gains, means, net)]
        views.append(phases.reading(net, now.theory, change, _MOVES))
    board("phases", *views, status="" if views else "Solving the mean field…", on_pick=_go_there)


@panel
def nearby_starts() -> None:
    st.header("Sensitivity to the start", anchor=False)
    watch, top = _watch(SETTINGS.at_rest), _top("g")
    brief = replace(watch, steps=0)  # for work that does not depend on the run's length
    distances = compute(tasks.Distances(brief)).last
    swept = compute(tasks.Sweep(watch.any_gain, top))
    views: list[View] = []
    if distances and swept.items:
        others = compute(tasks.OtherSweeps(brief.any_gain, top)).items if swept.done else []
        parts, theories = zip(*swept.items, strict=True)
        sweep, theory = core.GainSweep.joined(parts), list(chain(*theories))
        views = [
            sensitivity.distances(*distances),
            sensitivity.exponents(sweep, theory, others, watch.net.g, top),
            sensitivity.bifurcations(sweep, watch.net.g, top),
        ]
    status = swept.status("Sweeping the gain") or ("" if views else "Simulating…")
    board("sensitivity", *views, status=status, on_pick=_go_there)


@panel
def closer_look() -> None:
    st.header("A closer look at this network", anchor=False)
    watch = _watch(SETTINGS.at_rest)
    now, memory = compute(watch).last, compute(tasks.Autocorrelation(watch)).last
    stretching = compute(task := tasks.AllExponents(watch)).last
    views = []
    if now and memory and stretching:
        note = (
            f"Those above 0 stretch a difference. Measured over the last {task.last:,} steps only, "
            "so the first can differ a little from the table's."
        )
        views = [network.activity(now), motion.autocorrelation(*memory)]
        views.append(motion.all_exponents(stretching, note))
    board("closer", *views, status="" if views else "Measuring…")


@panel
def ensemble() -> None:
    st.header("The ensemble against its members", anchor=False)
    together, gaps = _ensemble_tasks()
    settling, found = compute(together), compute(gaps)
    rows, views = list(found.items), []
    if settling.last:
        views = [members.settling_moments(settling.last), members.movement(settling.last)]
        views.append(members.gaps(rows, gaps.t_m, list(gaps.networks)))
    status = settling.status("Simulating") or found.status("Growing N", len(gaps.networks))
    board("members", *views, status=status)
    SETTINGS.controls("t_m", columns=3)
    with st.expander("The gap in numbers"):
        board("gap-table", members.gap_table(rows))


@panel
def take_away() -> None:
    layout.try_these("dynamics", EXAMPLES)
    watch, (together, gaps) = _watch(SETTINGS.at_rest), _ensemble_tasks()
    seed, count = watch.seed, tasks.Sweep(watch, _top("g")).count
    last = tasks.AllExponents(watch).last
    layout.reproduce(f"""from dataclasses import replace
import numpy as np

net = core.{watch.net!r}
print(core.long_run(net), core.transition(net))

run = core.run_network(net, steps={watch.steps}, seed={seed})
print(run.regime, run.exponent, run.exponent_error, run.spectrum.radius)
print(core.stability_loss(net, seed={seed}))
memory = run.autocorrelation()
stretching = core.lyapunov_spectrum(net, steps={watch.steps}, seed={seed}, last={last})
distance = core.separation(net, steps={tasks.DISTANCE_STEPS}, seed={seed})
gains = {_top("g"):g} * np.arange(1, {count + 1}) / {count}
sweep = core.sweep_gains(net, gains, seed={seed}, longest={watch.steps})

members = replace(net, n_neurons={together.net.n_neurons})
settling = core.settling(members, {tasks.SETTLING_STEPS}, {together.networks}, seed={seed})
networks = {gaps.networks}
gaps = [
    core.mean_field_gap(replace(net, n_neurons=n), {gaps.t_m}, networks[n], seed={seed})
    for n in networks
]""")
    most = min(_MOST_VALUES_TO_DOWNLOAD // watch.net.n_neurons, 10_000)
    part = replace(watch, steps=min(watch.steps, most))
    what = "the trajectory" if part == watch else f"the trajectory to t = {part.steps:,}"
    layout.download_csv(
        f"Download {what} as CSV", "trajectory.csv", lambda: part.whole_run().table()
    )


def _watch(values: Mapping[str, Any]) -> Watch:
    return Watch.within_limits(network_of(values), values["steps"], values["seed"])


def _ensemble_tasks() -> tuple[tasks.Members, tasks.Gaps]:
    net, seed = network_of(SETTINGS.at_rest), SETTINGS["seed"]
    return tasks.Members(net, seed), tasks.Gaps(replace(net, n_neurons=2), SETTINGS["t_m"], seed)


def _top(name: str) -> float:
    """The end of an axis of g or θ̄: that of its slider, unless a typed value lies beyond."""
    return reach(SETTINGS[name], {"g": 12, "theta_bar": 1}[name], NETWORK[name].high)


def _go_there(event: Event) -> None:
    """Follow a click on a chart of the gain, or a button beside the phase diagram."""
    if event["view"] == "phase-reading":
        name, step = _MOVES[event["pick"]]
        wanted = {name: round(SETTINGS[name] + step, 9)}
    else:
        wanted = {"g": round(20 * event["x"]) / 20}
        if event["view"] == "phases":
            wanted["theta_bar"] = round(event["y"], 2)
    for name, value in wanted.items():
        wanted[name] = float(min(max(value, NETWORK[name].low), NETWORK[name].high))
    SETTINGS.update(**wanted)
