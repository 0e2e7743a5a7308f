"""The depth lesson, for `panel serve`."""

from geoapp.hosts.server import serve_lesson

serve_lesson("depth")
