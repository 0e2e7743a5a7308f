"""How a visitor's work enters a page, is kept, and leaves it."""
