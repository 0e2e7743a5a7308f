"""Mixed: rows, then columns."""
