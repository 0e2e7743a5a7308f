"""The pictures that are made of pixels: images, weights drawn as images, and the pad."""
