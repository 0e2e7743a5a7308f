"""Exercises that mark themselves. docs/exercises.md describes their files."""
