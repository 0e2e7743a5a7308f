"""Other libraries, set to train the same networks as a lesson does."""
