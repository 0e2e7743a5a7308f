"""The pages: one shell, a layout for each lesson, and the texts."""
