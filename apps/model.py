"""The page for a student's own model, for `panel serve`."""

from geoapp.hosts.server import serve_lesson

serve_lesson("model")
