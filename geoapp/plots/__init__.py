"""Marks, and the pictures that several lessons share. A lesson's own are in its folder."""
