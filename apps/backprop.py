"""The backprop lesson, for `panel serve`."""

from geoapp.server import serve_lesson

serve_lesson("backprop")
