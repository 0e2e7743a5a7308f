"""The pictures, one a module. `picture.view(lesson)` is a plain HoloViews object."""
