"""Models from PyTorch and scikit-learn, in and out. Neither is imported until a user brings one."""
