"""`geoapp export gradescope`: a zip that marks an assignment on Gradescope's machines."""

import stat
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import tomli_w

from geoapp.course.exercise import Exercise
from geoapp.course.files.toml import parse
from geoapp.data.own import from_files
from geoapp.grading.assignment import Assignment
from geoapp.grading.gradescope import TITLE_FILE
from geoapp.hosts.site.archives import LIBRARIES, read_geoapp, read_installed
from geoapp.model.storage.files import read_file
from geoapp.model.storage.own_data import write_whole

SCRIPTS = ("setup.sh", "run_autograder")
UNIX = 3  # Only a zip that says it was made there has its files' modes read.


def write_autograder(assignment: Assignment) -> bytes:
    """Return the zip of an assignment's autograder.

    It carries geoapp, which is on no package index, and the libraries that are pure Python.
    """
    packages = read_geoapp()
    for library in LIBRARIES:
        packages |= read_installed(library)
    files = {f"packages/{name}": content for name, content in packages.items()}
    for exercise in assignment.exercises():
        files[f"exercises/{exercise.name}.toml"] = _whole(exercise, assignment.files[exercise.name])
    files[TITLE_FILE] = assignment.title.encode()
    for name in SCRIPTS:  # Git may have given them Windows' line ends, which Bash cannot read.
        files[name] = Path(__file__).with_name(name).read_text(encoding="utf-8").encode()

    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = ZipInfo(name)
            entry.create_system = UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if name in SCRIPTS else 0o644)) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return buffer.getvalue()


def _whole(exercise: Exercise, path: Path) -> bytes:
    """Return the exercise's file with its data inside, since they may lie outside the folder."""
    fields = parse(read_file(path)) | {"lesson": exercise.lesson}
    fields = {key: value for key, value in fields.items() if key not in ("table", "sheet")}
    return tomli_w.dumps(fields | write_whole(from_files(exercise.start.own))).encode()
