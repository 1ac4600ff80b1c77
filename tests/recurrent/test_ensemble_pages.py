import io

import numpy as np
import pandas as pd
import pytest

import core
from core.plots.numbers import Measured
from tests import harness
from ui.kit.fields import Slider
from ui.labs.dynamics.settings import SETTINGS as DYNAMICS
from ui.labs.ensemble.settings import EXPERIMENT, SETTINGS, experiment_of, shared_query

WATCH_FRAMES = """() => {
  window.seen = {blank: 0, pictures: new Set()};
  const look = () => {
    const bars = document.querySelector('[data-view="activations"] .js-fill')?.getAttribute('d');
    bars ? seen.pictures.add(bars) : seen.blank++;
    requestAnimationFrame(look);
  };
  look();
}"""


def assert_shows(visitor, sample):
    shown = [cells[0] for cells in visitor.table("moments").values()]
    assert shown == [str(Measured(*row, decimals=4)) for row in sample.moments().to_numpy()]


def pooled(t_m=20, **parameters):
    return core.simulate(core.RandomNetwork(**parameters), t_m, 300, pooled=True)


@pytest.mark.slow
def test_it_opens_at_least_as_precise_as_the_published_tables():
    for g, theta_bar in [(2, 0), (4, 0), (6, 0), (4, 0.1), (4, 0.2)]:
        printed = core.simulate(core.RandomNetwork(g, theta_bar)).moments().std_error
        assert (pooled(g=g, theta_bar=theta_bar).moments().std_error < printed).all()


def test_no_sliders_last_stop_is_refused_at_the_defaults():
    defaults, _ = SETTINGS.read_link({})
    for name, kind in SETTINGS.fields.items():
        if isinstance(kind, Slider):
            for stop in kind.stops or kind.track:
                experiment_of(defaults | {name: stop}).check_size()


@pytest.mark.parametrize("t_m", ["0", "50", "500"])
def test_the_link_to_the_dynamics_arrives_with_no_warning(t_m):
    assert DYNAMICS.read_link(shared_query(SETTINGS.read_link({"t_m": t_m})[0]))[1] == []


@pytest.mark.parametrize("pins", [[{}], [{"g": "6", "pooled": "false"}, {}, {"theta_bar": "1e-9"}]])
def test_a_link_holds_the_pins(pins):
    pinned = tuple(EXPERIMENT.read_link(pin)[0] for pin in pins)
    values = SETTINGS.read_link({"g": "2"})[0] | {"pin": pinned}
    assert SETTINGS.read_link(SETTINGS.write_link(values)) == (values, [])


@pytest.mark.parametrize("text", ["g=-1", "gain=3", "yes", "pin=g%3D1", "g=1;g=2;g=3;g=4"])
def test_a_wrong_pin_is_left_out_with_a_notice(text):
    values, (notice,) = SETTINGS.read_link({"pin": text})
    assert values["pin"] == ()
    assert ("at most 3 pins" if ";" in text else "must hold settings of this page") in notice


PLACES = """() => [
  ...document.querySelectorAll('.st-key-frame-lab :is(.js-line, .js-fill, .textpoint text)'),
].flatMap(it => {
  const { x, y, width, height } = it.getBBox();
  return [x, y, width, height, it.matches('.js-line') ? it.getTotalLength() : 0];
})"""


@pytest.mark.parametrize("name", ["g", "theta_bar"])
def test_a_drag_draws_lines_where_plotly_does(visit, name):
    lab = visit("/ensemble?pin=g%3D2")
    before = lab.page.evaluate(PLACES)
    slider = lab.field(name).locator("[type=range]")
    lab.drag(slider, 0.5, 0.58, seconds=0.2, release=False)
    other = visit(f"/ensemble?pin=g%3D2&{name}={slider.input_value()}")
    final, plot = other.traces("potentials")[0]["y"], '[data-view="potentials"] .plot'
    is_shown = f"y => String(document.querySelector('{plot}').data[0].y) === String(y)"
    lab.page.wait_for_function(is_shown, arg=final)
    dragged = lab.page.evaluate(PLACES)
    assert dragged != pytest.approx(before, abs=2)
    lab.page.mouse.up()
    assert dragged == pytest.approx(lab.settle().page.evaluate(PLACES), abs=2)
    assert lab.page.locator(plot).evaluate("it => [...it._fullData[0].y]") == final  # for hovering


def test_a_drag_redraws_without_a_blank_and_ends_on_the_released_value(visit):
    lab = visit("/ensemble")
    lab.page.evaluate(WATCH_FRAMES)
    slider = lab.page.get_by_role("slider", name="Gain g")
    lab.drag(slider, release=False)
    assert lab.page.evaluate("seen.pictures.size") > 3
    assert "g=" not in lab.page.url
    lab.page.mouse.up()
    lab.settle()
    assert lab.page.evaluate("seen.blank") == 0
    assert lab.page.url.endswith(f"?g={slider.input_value()}")
    assert_shows(lab, pooled(g=float(slider.input_value())))


def test_keys_move_a_slider_and_the_zoom_stays(visit):
    lab = visit("/ensemble")
    box = lab.view("potentials").locator(".nsewdrag").bounding_box()
    lab.page.mouse.move(box["x"] + 60, box["y"] + 40)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + 180, box["y"] + 160, steps=5)
    lab.page.mouse.up()
    plot, read_range = lab.settle().view("potentials").locator(".plot"), "p => p.layout.xaxis.range"
    zoomed = plot.evaluate(read_range)
    for _ in range(2):
        lab.page.get_by_role("slider", name="Mean threshold θ̄").press("ArrowRight")
    assert_shows(lab.settle(), pooled(theta_bar=0.02))
    assert plot.evaluate(read_range) == zoomed != [-3, 3]


def test_settings_survive_a_reload_another_page_and_the_back_button(visit):
    lab = visit("/ensemble").set("g", 6).set("t_m", 50)
    lab.page.reload()
    assert_shows(lab.settle(), pooled(50, g=6))
    lab.click("Neurarium", "link")
    assert "g=" not in lab.page.url
    lab.click("Random networks").click("Ensemble", "menuitem")
    assert_shows(lab, pooled(50, g=6))
    assert lab.page.url.endswith("/ensemble?g=6&t_m=50")
    lab.set("g", 2).set("g", 3).click("Nearly binary", "link").page.go_back()
    lab.page.wait_for_function("document.querySelector('.field input').value == 3")
    assert_shows(lab.settle(), pooled(50, g=3))
    lab.page.go_back()
    lab.page.get_by_role("heading", name="Neurarium").wait_for()
    assert lab.settle().page.url.rstrip("/") == lab.url


def test_back_never_carries_one_pages_settings_to_another(visit):
    lab = visit("/dynamics?g=9").click("Random networks").click("Ensemble", "menuitem")
    lab.set("g", "2,5").click("Random networks").click("Dynamics", "menuitem")
    assert lab.page.url.endswith("/dynamics?g=9")
    lab.page.go_back()
    lab.view("moments").wait_for()
    assert_shows(lab.settle(), pooled(g=2.5))


def test_a_link_within_the_page_keeps_the_chosen_controls(visit):
    lab = visit("/ensemble?controls=g").click("Nearly binary", "link")
    assert lab.page.locator(".field").count() == 1
    assert_shows(lab, pooled(g=12))


def test_a_link_works_on_a_cold_server_and_after_a_restart(visit):
    with harness.serve() as server:
        lab = visit("/ensemble?g=6&theta_bar=0.2&sigma_j=1&t_m=20", url=server.url).set("t_m", 7)
    with harness.serve(port=server.port):
        lab.page.reload()
        assert_shows(lab.settle(), pooled(7, g=6, theta_bar=0.2))


def test_bad_link_values_fall_back_with_a_notice(visit):
    lab = visit("/ensemble?g=<b>nan</b>&t_m=1e9&gain=3&theta_bar=0.1")
    for part in ("“g=<b>nan</b>”", "“t_m=1e9”", "“gain=3”"):
        assert part in lab.text()
    assert_shows(lab, pooled(theta_bar=0.1))


def test_degenerate_settings_read_undefined(visit):
    lab = visit("/ensemble?g=0")
    for changes, reason in (
        ({}, "g = 0"),
        ({"g": 50, "theta_bar": 2}, "saturated"),
        ({"theta_bar": 0, "sigma_j": 0, "sigma_theta": 0}, "constant"),
    ):
        for name, value in changes.items():
            lab.set(name, value)
        assert lab.table("moments")["Kurtosis"] == ["undefined", "undefined"]
        assert reason in lab.view("moments").inner_text()
        assert "nan" not in lab.text().lower()


def test_too_heavy_work_is_refused_and_cannot_be_pinned(visit):
    lab = visit("/ensemble?n_neurons=10000&pooled=false")
    assert "Reduce the number of networks" in lab.text()
    assert lab.page.get_by_role("button", name="Pin for comparison").is_disabled()
    lab.set("networks", 50)
    assert_shows(lab, core.simulate(core.RandomNetwork(n_neurons=10_000), networks=50))
    assert lab.page.get_by_role("button", name="Pin for comparison").is_enabled()


def test_a_missing_error_is_explained_and_more_networks_are_offered(visit):
    lab = visit("/ensemble?theta_bar=0.5&n_neurons=50")
    assert "±" not in lab.table("moments")["Kurtosis"][0]
    assert "rare networks" in lab.view("moments").inner_text()
    lab.click("Try 6,000 networks")
    assert all("±" in cells[0] for cells in lab.table("moments").values())
    assert "Try " not in lab.text()


def test_three_pins_are_named_by_what_differs_and_survive_a_reload(visit):
    lab = visit("/ensemble")
    before, pin = lab.table("moments")["M2"][0], "Pin for comparison"
    lab.click(pin).set("g", 1).click(pin).set("theta_bar", 0.2).click(pin).set("n_neurons", 20)
    lab.page.reload()
    now, _, pinned, *_ = lab.settle().table("moments")["M2"]
    assert pinned == before != now
    assert [trace["name"] for trace in lab.traces("activations")][2:] == [
        "Pinned: g = 4, θ̄ = 0, N = 100",
        "Pinned: θ̄ = 0, N = 100",
        "Pinned: N = 100",
    ]
    assert lab.page.get_by_role("button", name=pin).is_disabled()
    lab.click("Unpin θ̄ = 0").click("Unpin N = 100")
    assert lab.page.url.endswith("&pin=g%3D4")


def test_the_sweeps_catch_up_when_scrolled_to(visit):
    lab = visit("/ensemble").set("sigma_j", 1.5)
    lab.view("moments-against-g").scroll_into_view_if_needed()
    m2 = next(t for t in lab.settle().traces("moments-against-g") if t["name"] == "M2")
    assert m2["y"][m2["x"].index(6)] == pytest.approx(pooled(g=6, sigma_j=1.5).moments().value.M2)


def test_the_python_sample_and_the_downloads_give_the_numbers_on_screen(visit):
    lab = visit("/ensemble?j_bar=0.5&seed=3").set("g", 2.5)
    sample = lab.run_python_sample()["sample"]
    assert_shows(lab, sample)
    table = lab.download(lab.view("moments").get_by_role("button", name="CSV"))
    np.testing.assert_allclose(pd.read_csv(io.BytesIO(table)).iloc[:, 1:3], sample.moments())
    rows = lab.download(lab.page.get_by_role("button", name="Download the sample"))
    np.testing.assert_allclose(pd.read_csv(io.BytesIO(rows)).x, sample.x.ravel(), atol=1e-12)


def test_published_numbers_stand_beside_ours_and_link_to_the_lab(visit):
    lab = visit("/published")
    printed, ours, distance = lab.table("table-theta_bar")["M1"][-3:]
    sample = lab.run_python_sample()["sample"]
    value, error = sample.moments().loc["M1"]
    assert (printed, ours) == ("0.3645", str(Measured(value, error, 4)))
    assert float(distance.replace("−", "-")) == round((0.3645 - value) / error / 2**0.5, 1)
    assert "give −0.008" in lab.text()
    lab.page.get_by_role("link", name="Open θ̄ = 0.2").click()
    lab.view("moments").wait_for()
    assert_shows(lab.settle(), sample)
