"""Training many runs side by side, and gathering their results."""
