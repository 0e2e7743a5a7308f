"""Depth: why deep networks are hard to train, and what mends them."""
