"""Matrix: what a layer does to the plane."""
