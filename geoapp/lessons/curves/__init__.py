"""Curves: one input, one output."""
