"""The files that hold images, one module for each format."""
