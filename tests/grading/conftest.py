from tests.course.conftest import course, geoapp, read  # noqa: F401 (fixtures)
