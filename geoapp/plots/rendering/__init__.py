"""Turning a picture into HoloViews and Bokeh objects."""
