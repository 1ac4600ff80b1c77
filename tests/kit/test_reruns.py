from streamlit import config
from streamlit.components.v2.bidi_component import main as components
from streamlit.proto.NewSession_pb2 import CustomThemeConfig
from streamlit.runtime import app_session

from ui.host import reruns


def test_streamlit_still_does_what_is_taken_out_of_a_rerun():
    mounting = components.BidiComponentMixin._bidi_component.__wrapped__
    assert "make_bidi_component_presenter" in mounting.__code__.co_names
    usual, *light = (CustomThemeConfig() for _ in range(3))
    app_session._populate_theme_msg(usual)
    with reruns.kept_light():
        for theme in light:
            app_session._populate_theme_msg(theme)
        assert config.get_options_for_section.cache_info().hits == 1
    assert light == [usual, usual]


def test_a_download_outlasts_the_reruns_that_follow_its_click(visit):
    lab = visit("/ensemble?networks=10", height=1200)
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="Download the sample").click()
    lab.set("g", 5).set("g", 6)
    assert len(lab.page.request.get(download.value.url).text().splitlines()) == 1 + 10 * 100
