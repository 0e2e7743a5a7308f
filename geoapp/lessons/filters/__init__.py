"""The filters lesson: one row, slid along an image."""
