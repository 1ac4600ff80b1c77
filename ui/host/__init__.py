"""The server: its start and stop, its files, and every reach past Streamlit's interface."""
