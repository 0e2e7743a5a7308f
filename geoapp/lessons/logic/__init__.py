"""Logic: learning a boolean function."""
