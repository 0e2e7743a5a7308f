"""Columns: vectors that add."""
