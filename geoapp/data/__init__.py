"""What the networks learn from: point sets, densities and boolean expressions."""
