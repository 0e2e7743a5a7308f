"""The `geoapp` command, with a prediction's result played in a tenth of the usual time."""

from unittest.mock import patch

from geoapp.cli import main

if __name__ == "__main__":
    with patch("geoapp.shell.coursework.tour.REVEAL_SECONDS", 0.3):
        main()
