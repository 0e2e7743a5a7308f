"""Reads a user's file, in any of the usual formats, into a table."""
