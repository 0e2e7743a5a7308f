"""What trains many runs side by side, and gathers their results."""
