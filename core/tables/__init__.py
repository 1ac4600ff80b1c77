"""Users' tables, read as people really save them. See docs/your-data.md."""

from .examples import sample_table, table_examples
from .options import AmbiguousTableError
from .reader import Table, TableWarning, inspect_table, read_table

__all__ = ["AmbiguousTableError", "Table", "TableWarning", "inspect_table", "read_table"]
__all__ += ["sample_table", "table_examples"]
