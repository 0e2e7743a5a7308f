"""Matching a student's work with an exercise that has been edited since."""
