"""Exercises, tours and questions on a page."""
