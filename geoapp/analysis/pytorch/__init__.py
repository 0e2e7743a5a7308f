"""A lesson in PyTorch: as a module, and as the parts of a script that trains it."""
