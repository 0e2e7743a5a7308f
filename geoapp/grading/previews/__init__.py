"""Checking exercises without a browser, before students get them."""
