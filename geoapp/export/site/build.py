"""Puts the site together. Bokeh and HoloViews do their part here, once, and not in the browser."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from geoapp.course import load_course, pack_course
from geoapp.course.catalogue import review
from geoapp.export.site import archives
from geoapp.export.site.archives import Files
from geoapp.export.site.downloads import CACHE, PYODIDE, WHEELS, obtain
from geoapp.export.site.folder import check_free, write_site
from geoapp.export.site.notices import notices
from geoapp.export.site.worker import COURSE, SITE, shell_files
from geoapp.export.snapshot import bokeh_script, build_shell
from geoapp.live.frames import Feed, pack
from geoapp.live.script import bundle
from geoapp.pages import markup
from geoapp.pages.gallery import TITLE, gallery
from geoapp.pages.layouts import LAYOUTS, Layout
from geoapp.pages.scene import scene

NOTICES = "notices.txt"
PAGES = {slug: f"{slug}/index.html" for slug in LAYOUTS} | {"": "index.html"}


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


def build_site(
    folder: Path,
    packages: Path | None,
    npm_registry: str | None,
    note: Callable[[str], None],
    exercises: Path | None = None,
) -> int:
    """Write the site, and return its size in bytes."""
    check_free(folder, [*PAGES.values(), NOTICES])
    course = load_course(exercises)
    review(course, note)
    pyodide, *wheels = (
        obtain(pin, packages or CACHE, npm_registry, note) for pin in (PYODIDE, *WHEELS)
    )
    assets = Assets()

    note("Drawing the lessons")
    pages = {slug: _lesson(layout, assets) for slug, layout in LAYOUTS.items()}
    front = gallery(replace(SITE, root="", course=lambda: course))
    pages[""] = {"title": TITLE, "gallery": assets.add("gallery.html", front)}

    note("Packing Python")
    libraries: Files = {}
    for each in (
        *map(archives.read_zip, wheels),
        *map(archives.read_installed, archives.LIBRARIES),
    ):
        libraries |= each
    plan = {
        "pages": pages,
        "notices": NOTICES,
        "bokeh": assets.add("bokeh.js", bokeh_script()),
        "worker": assets.add("worker.js", bundle("worker.js")),
        "python": _python(
            archives.read_npm_package(pyodide), libraries, pack_course(course), assets
        ),
    }

    files = assets.files | {NOTICES: notices(libraries).encode()}
    for slug, name in PAGES.items():  # Last, so that no page is there before what it needs.
        files[name] = markup.render(
            "site",
            title=pages[slug]["title"],
            script=bundle("site.js"),
            plan=plan | {"root": SITE.root if slug else "./"},
        ).encode()
    write_site(folder, files)
    return sum(map(len, files.values()))


def _lesson(layout: Layout, assets: Assets) -> dict[str, str]:
    """A lesson's scene, and a first frame to look at while Python loads."""
    slug, first = layout.lesson.slug, Feed(layout.lesson(), layout.sources(live=True)).changes()
    return {
        "title": f"{layout.title} · {TITLE}",
        "scene": assets.add(f"{slug}.json", scene(layout, SITE)),
        "frame": assets.add(f"{slug}.bin", pack(first)),
    }


def _python(pyodide: Files, libraries: Files, course: str, assets: Assets) -> dict[str, Any]:
    """What worker.js needs to know."""
    own = archives.read_geoapp() | {COURSE: course.encode()}
    for layout in LAYOUTS.values():
        own |= dict(zip(shell_files(layout), map(str.encode, build_shell(layout)), strict=True))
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
