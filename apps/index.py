"""The gallery, for `panel serve apps/*.py --index index`."""

from geoapp.server import serve_gallery

serve_gallery()
