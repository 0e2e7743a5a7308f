"""The gallery, for `panel serve apps/*.py --index index`."""

from geoapp.hosts.server import serve_gallery

serve_gallery()
