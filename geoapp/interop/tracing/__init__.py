"""Following a batch through a PyTorch model, and putting each call that it meets into words."""
