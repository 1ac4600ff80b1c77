"""The selection lab."""

__all__: list[str] = []
