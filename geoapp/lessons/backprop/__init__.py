"""Backprop: one step, digit by digit."""
