"""Digits: a row is a template."""
