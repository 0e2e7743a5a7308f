"""The pictures that several lessons share, and their parts."""
