"""Descent: the landscape, and the path across it."""
