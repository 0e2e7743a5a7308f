"""Puts the site together. Bokeh and HoloViews do their part here, once, and not in the browser."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from geoapp.course import load_course, pack_course
from geoapp.course.catalogue import review
from geoapp.hosts.courses import read_for_pages
from geoapp.hosts.site import archives
from geoapp.hosts.site.archives import Files
from geoapp.hosts.site.downloads import CACHE, PYODIDE, WHEELS, obtain
from geoapp.hosts.site.folder import check_free, write_site
from geoapp.hosts.site.notices import notices
from geoapp.hosts.site.worker import COURSE, SITE, shell_files
from geoapp.hosts.snapshot import bokeh_script, build_shell
from geoapp.hosts.unattended import unattended_page
from geoapp.live.frames import pack
from geoapp.model.folders import lessons
from geoapp.model.lesson import Lesson
from geoapp.shell import markup
from geoapp.shell.gallery import TITLE, gallery
from geoapp.shell.host import Host
from geoapp.shell.layout import layout_of
from geoapp.shell.scene import scene
from geoapp.shell.script import import_map, modules

NOTICES = "notices.txt"


class Assets:
    """Files named after their content, so that no cache can mix two builds."""

    def __init__(self) -> None:
        self.files: Files = {}

    def add(self, name: str, content: str | bytes) -> str:
        """Returns its address, from the site's root."""
        content = content.encode() if isinstance(content, str) else content
        stem, suffix = name.split(".")
        address = f"assets/{stem}-{sha256(content).hexdigest()[:12]}.{suffix}"
        self.files[address] = content
        return address

    def add_modules(self, entry: str) -> str:
        """A module and its imports, as files in one folder. Returns the module's address."""
        sources = modules(entry)
        folder = f"assets/modules-{sha256(repr(sources).encode()).hexdigest()[:12]}"
        self.files |= {f"{folder}/{name}": text.encode() for name, text in sources.items()}
        return f"{folder}/{entry}"


def build_site(
    folder: Path,
    packages: Path | None,
    npm_registry: str | None,
    note: Callable[[str], None],
    exercises: Path | None = None,
    only_exercises: bool = False,
) -> int:
    """Write the site, and return its size in bytes."""
    names = {slug: f"{slug}/index.html" for slug in lessons()} | {"": "index.html"}
    check_free(folder, [*names.values(), NOTICES])
    course = load_course(exercises, read_for_pages, only_exercises)
    review(course.values(), note)
    pyodide, *wheels = (
        obtain(pin, packages or CACHE, npm_registry, note) for pin in (PYODIDE, *WHEELS)
    )
    assets = Assets()

    note("Drawing the lessons")
    host = replace(SITE, course=lambda: course)
    pages = {slug: _lesson(kind, host, assets) for slug, kind in lessons().items()}
    front = gallery(replace(host, root=""))
    pages[""] = {"title": TITLE, "gallery": assets.add("gallery.html", front)}

    note("Packing Python")
    libraries: Files = {}
    for each in (
        *map(archives.read_zip, wheels),
        *map(archives.read_installed, archives.LIBRARIES),
    ):
        libraries |= each
    workbooks: Files = {}
    for name in archives.WORKBOOK_LIBRARIES:
        workbooks |= archives.read_installed(name)
    python = _python(archives.read_npm_package(pyodide), libraries, pack_course(course), assets)
    python["workbooks"] = assets.add("workbooks.zip", archives.write_zip(workbooks))
    plan = {
        "pages": pages,
        "notices": NOTICES,
        "bokeh": assets.add("bokeh.js", bokeh_script()),
        "worker": assets.add_modules("worker.js"),
        "python": python,
    }

    files = assets.files | {NOTICES: notices(libraries | workbooks).encode()}
    for slug, name in names.items():  # Last, so that no page is there before what it needs.
        files[name] = markup.render(
            "site",
            title=pages[slug]["title"],
            import_map=import_map("site.js"),
            plan=plan | {"root": SITE.root if slug else "./"},
        ).encode()
    write_site(folder, files)
    return sum(map(len, files.values()))


def _lesson(kind: type[Lesson], host: Host, assets: Assets) -> dict[str, str]:
    """A lesson's scene, and a first frame to look at while Python loads."""
    slug, page = kind.slug, unattended_page(kind(**layout_of(kind.slug).opens_with), host)
    return {
        "title": f"{page.layout.title} · {TITLE}",
        "scene": assets.add(f"{slug}.json", scene(kind, host)),
        "frame": assets.add(f"{slug}.bin", pack(page.channel.feed.changes())),
    }


def _python(pyodide: Files, libraries: Files, course: str, assets: Assets) -> dict[str, Any]:
    """What worker.js needs to know."""
    own = archives.read_geoapp() | {COURSE: course.encode()}
    for kind in lessons().values():
        own |= dict(zip(shell_files(kind), map(str.encode, build_shell(kind)), strict=True))
    counted = {
        "wasm": ("python.wasm", pyodide["pyodide.asm.wasm"]),
        "lock": ("lock.json", pyodide["pyodide-lock.json"]),
        "stdlib": (
            "stdlib.zip",
            archives.write_zip(archives.read_zip(pyodide["python_stdlib.zip"])),
        ),
        "libraries": ("libraries.zip", archives.write_zip(libraries)),
        "geoapp": ("geoapp.zip", archives.write_zip(own)),
    }
    return {key: assets.add(*file) for key, file in counted.items()} | {
        "bytes": sum(len(content) for _, content in counted.values()),
        # Not .mjs, which many hosts serve as a type that browsers refuse to run.
        "loader": assets.add("pyodide.js", pyodide["pyodide.mjs"]),
        "runtime": assets.add("runtime.js", pyodide["pyodide.asm.mjs"]),
    }
