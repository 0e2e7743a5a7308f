"""Rows: a sum of soft half-planes."""
