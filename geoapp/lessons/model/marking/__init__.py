"""Exercises that ask for a model which was trained in the student's own code."""
