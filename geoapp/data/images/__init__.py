"""Labelled square grey images: the shipped digits, and users' own."""

from geoapp.data.images.form import ImageForm
from geoapp.data.images.images import ImageSet, read_images
from geoapp.data.images.mnist import digits
from geoapp.data.images.parts import ImageData, scrambled, shifted

__all__ = ["ImageData", "ImageForm", "ImageSet", "digits", "read_images", "scrambled", "shifted"]
