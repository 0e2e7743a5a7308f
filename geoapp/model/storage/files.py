"""Reading and writing the files that a user names."""

import secrets
import shutil
from pathlib import Path

from geoapp.data.pickles import refuse_pickle
from geoapp.errors import InputError
from geoapp.model.storage.saved import MAX_FILE_BYTES


def check_writable(path: Path) -> None:
    """Raise an InputError if the file's folder is missing, so that a long run is not wasted."""
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")


def read_file(path: Path) -> bytes:
    """Read a file that a user names, unless it is a pickle."""
    refuse_pickle(path.name, content := read_bytes(path))
    return content


def read_bytes(path: Path) -> bytes:
    """Read a file up to one byte past the size limit, which is enough to refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from None


def write_file(path: Path, content: bytes) -> None:
    """Write a file beside its target and then swap, so that a failure leaves the old one whole."""
    try:
        if path.exists() and not path.is_file():  # Such as /dev/stdout, which is not to be swapped.
            path.write_bytes(content)
            return
        target = path.resolve()
        draft = target.with_name(f".geoapp-{secrets.token_hex(6)}")
        try:
            draft.write_bytes(content)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
