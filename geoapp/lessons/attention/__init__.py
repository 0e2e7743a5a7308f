"""Attention: each token brings its own row, a key, and its own column, a value."""
