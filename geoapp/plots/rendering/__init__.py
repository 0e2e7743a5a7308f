"""The code that turns a picture into HoloViews and Bokeh objects."""
