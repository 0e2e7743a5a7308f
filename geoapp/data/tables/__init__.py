"""A user's own table as a run holds it: its columns, and its packed text in saved work."""
