"""The backprop lab."""

__all__: list[str] = []
