"""The recurrent lab."""

__all__: list[str] = []
