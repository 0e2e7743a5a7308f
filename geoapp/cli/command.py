"""The `geoapp` command. Each subcommand imports only what it needs, so that `train` starts fast."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click
from threadpoolctl import threadpool_limits

from geoapp.cli.export import export
from geoapp.cli.grade import grade
from geoapp.cli.serve import serve
from geoapp.cli.train import train
from geoapp.cli.variants import variants
from geoapp.errors import InputError

WRITE_FAULTS = (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def faults_explained() -> Iterator[None]:
    """Turn a full disk, a closed pipe or a forbidden folder into a message, not a traceback."""
    try:
        yield
    except OSError as error:
        if error.filename:
            raise InputError(f"Cannot use {error.filename}: {error.strerror}.") from None
        if error.errno in WRITE_FAULTS:
            raise InputError(f"Cannot write the output: {error.strerror}.") from None
        raise


class Commands(click.Group):
    """A group that explains faults before click, which would ignore a closed pipe, sees them."""

    @faults_explained()
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args)  # This prints --help and --version.

    @faults_explained()
    def invoke(self, ctx: click.Context) -> Any:
        return super().invoke(ctx)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="geoapp")
def geoapp() -> None:
    """See the geometry of neural networks while they learn.

    \b
    Examples:
      geoapp serve
      geoapp train logic --set "expression=A ^ B"
    """


for command in (serve, train, grade, variants, export):
    geoapp.add_command(command)


def run() -> None:
    try:
        # The matrices are small, and BLAS's idle threads would spin.
        with faults_explained(), threadpool_limits(1):
            geoapp(prog_name="geoapp")
    except InputError as error:
        with suppress(OSError):  # Standard error may lead to the same full disk.
            click.echo(f"Error: {error}", err=True)
        sys.exit(2)
