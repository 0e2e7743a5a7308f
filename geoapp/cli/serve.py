"""The command `geoapp serve`, which runs the web server."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

from geoapp.cli.options import FOLDER, lessons_option
from geoapp.hosts.serving import addresses


def serve_option(name: str, *others: str, **details: Any) -> Callable[[Callable[..., None]], Any]:
    """Return an option that the environment can also give, as GEOAPP_PORT or one of `others`."""
    variable = "GEOAPP_" + name.removeprefix("--").replace("-", "_").upper()
    envvar = [variable, *others] if others else variable
    return click.option(name, envvar=envvar, show_envvar=True, show_default=True, **details)


@click.command()
@serve_option(
    "--port", "PORT", type=click.IntRange(0, 65535), default=5006, help="0 takes a free one."
)
@serve_option("--address", default="localhost", help="0.0.0.0 lets others in.")
@serve_option("--workers", type=click.IntRange(1, 64), default=1, help="Processes: one a core.")
@serve_option("--prefix", default="", help="Serve under this path, such as /geometry.")
@serve_option(
    "--allow-origin", metavar="HOST", multiple=True, help="Another site that may open sessions."
)
@serve_option(
    "--seats", type=click.IntRange(1), help="The most pages open at once.  [default: 100]"
)
@serve_option("--exercises", type=FOLDER, metavar="DIR", help="A folder of your own exercises.")
@serve_option("--only-exercises", is_flag=True, help="Leave out the shipped exercises and tours.")
@lessons_option
@serve_option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(address: str, prefix: str, allow_origin: list[str], **options: Any) -> None:
    """Serve every page.

    \b
    Example:
      geoapp serve --address 0.0.0.0 --port 8080
    """
    address, prefix = addresses.read_address(address), addresses.read_prefix(prefix)
    origins = addresses.read_origins(allow_origin)

    from geoapp.hosts.serving.launch import launch  # noqa: PLC0415

    with suppress(KeyboardInterrupt):
        launch(address=address, prefix=prefix, origins=origins, **options)
