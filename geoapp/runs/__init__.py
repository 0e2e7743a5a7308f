"""Runs on their way in and out: saved files, links and reports."""
