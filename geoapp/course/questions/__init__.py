"""Questions that mark themselves, and the replies to them."""
