"""Whether the browser's Back or Forward caused this rerun. Streamlit knows, but does not tell."""

from streamlit.runtime.scriptrunner import get_script_run_ctx


def came_by_history() -> bool:
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)  # tests/kit/test_place.py guards this
