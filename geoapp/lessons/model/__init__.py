"""Your model: a network that was made in PyTorch or scikit-learn."""
