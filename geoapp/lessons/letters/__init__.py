"""The letters lesson: a one-hot input picks a column."""
