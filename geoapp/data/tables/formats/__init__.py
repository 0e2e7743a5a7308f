"""Reading each kind of file into rows of cells, and finding the header among them."""
