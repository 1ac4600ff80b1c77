"""Tasks, the workers that run them, and the cache of their results. None of it needs Streamlit."""
