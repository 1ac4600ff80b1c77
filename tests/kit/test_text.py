import csv
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.plots import exports
from core.plots.latex import escape_latex
from core.plots.numbers import Measured, Rounded, significant
from ui.labs.ensemble.settings import SETTINGS as ENSEMBLE

quick = settings(max_examples=100, deadline=None, derandomize=True)


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (Measured(0.42917, 0.00431), "0.4292 ± 0.0043"),
        (Measured(-0.00004, 0.02), "0.000 ± 0.020"),
        (Measured(-1234.56, 120), "−1235 ± 120"),
        (Measured(float("nan"), float("nan")), "undefined"),
        (Rounded(float("inf"), 2), "undefined"),
        (significant(68413.2), "68,413"),
    ],
)
def test_digits_follow_the_uncertainty(number, text):
    assert str(number) == text


@quick
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1))
def test_no_text_becomes_a_formula_or_a_latex_command(text):
    frame = exports.frame_to_csv(pd.DataFrame({text: [text]})).decode("utf-8-sig")
    for written in (exports.to_csv([text], [[text]], {}, ".").removeprefix("\ufeff"), frame):
        for (cell,) in csv.reader(io.StringIO(written, newline="")):
            assert cell in (text, f"'{text}")
            assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert "\\input" not in escape_latex(f"{text}\\input")


def test_latex_spells_out_the_symbols():
    assert escape_latex("θ̄ ± 5% a_b") == (
        r"\ensuremath{\bar{\mbox{{\ensuremath{\theta}}}}} {\ensuremath{\pm}} 5{\%} a{\_}b"
    )


@quick
@given(
    g=st.floats(0, 1000),
    t_m=st.integers(1, 1000),
    pooled=st.booleans(),
    networks=st.sampled_from([2, 300, 10_000]),
)
def test_a_link_gives_back_its_settings(**changes):
    values = ENSEMBLE.read_link({})[0] | changes
    assert ENSEMBLE.read_link(ENSEMBLE.write_link(values)) == (values, [])


@quick
@given(st.sampled_from(sorted(ENSEMBLE.fields.keys() - {"pin"})), st.text() | st.floats().map(str))
def test_any_link_value_is_in_range_or_named(name, text):
    values, notices = ENSEMBLE.read_link({name: text})
    if notices:
        assert name in notices[0]
        assert values == ENSEMBLE.read_link({})[0]
    elif name != "pooled":
        assert values[name] in ENSEMBLE.fields[name].allowed


def test_a_comma_is_decimal_or_thousands_or_refused():
    values, notices = ENSEMBLE.read_link({"theta_bar": "0,125", "networks": "10,000", "g": "1,000"})
    assert (values["theta_bar"], values["networks"], values["g"]) == (0.125, 10_000, 4)
    assert "unclear with that comma" in notices[0]
