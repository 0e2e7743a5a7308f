"""Writing a site into a folder that may also hold an earlier one, and the user's own files."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from geoapp.errors import InputError
from geoapp.hosts.site.archives import Files
from geoapp.model.storage.files import write_file

RECORD = "geoapp-files.txt"  # Lists what was written. Nothing else is ever replaced or removed.


def check_free(folder: Path, names: Iterable[str]) -> None:
    """Refuse, before anything is written, if something of the user's is in the way."""
    ours = _recorded(folder)
    for name in names:
        path = folder / name
        blocking = [parent for parent in path.parents if parent.is_file()]
        blocking += [path] if path.exists() and name not in ours else []
        if blocking:
            raise InputError(
                f"{blocking[0]} is in the way, and geoapp did not write it. "
                "Move it, or name another folder."
            )


def write_site(folder: Path, files: Files) -> None:
    check_free(folder, files)
    earlier = _recorded(folder)
    _record(folder, earlier | files.keys())  # First, so that a broken build can be run again.
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_file(folder / name, content)
    for name in earlier - files.keys():
        _remove(folder, name)
    _record(folder, files)


def _recorded(folder: Path) -> set[str]:
    try:
        names = (folder / RECORD).read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return set()
    return {name for name in names if folder.resolve() in (folder / name).resolve().parents}


def _record(folder: Path, names: Iterable[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_file(folder / RECORD, "".join(f"{name}\n" for name in sorted(names)).encode())


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink(missing_ok=True)
    with suppress(OSError):  # A folder that still holds something stays.
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()
