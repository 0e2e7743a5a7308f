"""Filling in a course platform's gradebook."""
