from tests.cli.test_commands import geoapp  # noqa: F401 (a fixture)
