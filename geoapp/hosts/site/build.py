"""Building the site. Bokeh and HoloViews do their part here, once, and not in the browser."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from geoapp.course.catalogue import load_course, review
from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.tour import Tour
from geoapp.hosts.courses import read_for_pages
from geoapp.hosts.site import archives
from geoapp.hosts.site.archives import Files
from geoapp.hosts.site.bytecode import compiled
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
from geoapp.shell.coursework.tour import enter
from geoapp.shell.gallery import TITLE, gallery
from geoapp.shell.host import Host
from geoapp.shell.layout import layout_of
from geoapp.shell.scene import scene
from geoapp.shell.script import import_map, modules, standalone

NOTICES = "notices.txt"
NOT_FOR_PAGES = ("geoapp/grading/", "geoapp/cli/")
SERVICE_WORKER = "geoapp-offline.js"  # At the root, since it serves only what lies below it.
LATER = ("workbooks", "snapshots")  # Python starts without these.


class Assets:
    """Files named after their content, so that no cache can mix two builds."""

    def __init__(self) -> None:
        self.files: Files = {}

    def add(self, name: str, content: str | bytes) -> str:
        """Add a file, and return its address from the site's root."""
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
    only_exercises: bool = False,
) -> int:
    """Write the site, and return its size in bytes."""
    names = {slug: f"{slug}/index.html" for slug in lessons()} | {"": "index.html"}
    check_free(folder, [*names.values(), NOTICES, SERVICE_WORKER])
    course = load_course(exercises, read_for_pages, only_exercises)
    review(course.values(), note)
    cache = packages or CACHE
    pyodide, *wheels = (obtain(pin, cache, npm_registry, note) for pin in (PYODIDE, *WHEELS))
    assets = Assets()

    note("Drawing the lessons")
    packed = pack_course(course)
    host, public = replace(SITE, course=lambda: course), PackedCourse(packed)
    pages = {slug: _lesson(kind, host, assets) for slug, kind in lessons().items()}
    visitors_host = replace(SITE, course=lambda: public)  # It has no answers to put in a frame.
    for name, exercise in course.items():
        if exercise.steps and not exercise.vary:
            frame = _first_step(lessons()[exercise.lesson], name, visitors_host)
            pages[exercise.lesson]["tours"][name] = assets.add("tour.bin", frame)
    front = gallery(replace(host, root=""))
    pages[""] = {"title": TITLE, "data": [], "gallery": assets.add("gallery.html", front)}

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
    own = archives.read_geoapp(exercises, folder, packages) | {COURSE: packed.encode()}
    own = {name: content for name, content in own.items() if not name.startswith(NOT_FOR_PAGES)}
    data = {n: path for kind in lessons().values() for n, path in archives.data_files(kind).items()}
    apart = {
        n: assets.add(f"{path.name.split('.')[0]}.bin", own.pop(n)) for n, path in data.items()
    }
    runtime = archives.read_npm_package(pyodide)
    stdlib = archives.read_zip(runtime["python_stdlib.zip"])
    groups = {"stdlib": stdlib, "libraries": libraries, "geoapp": own, "workbooks": workbooks}
    plan = {
        "pages": pages,
        "notices": NOTICES,
        "bokeh": assets.add("bokeh.js", bokeh_script()),
        "worker": assets.add("worker.js", standalone("site/worker.js")),
        "service_worker": SERVICE_WORKER,
        "python": _python(runtime, compiled(groups, runtime, cache, note), assets)
        | {"data": apart},
        "assets": {name: _integrity(content) for name, content in assets.files.items()},
    }
    plan["build"] = sha256(_page("", plan)).hexdigest()[:12]

    files = assets.files | {
        NOTICES: notices(libraries | workbooks, data.values()).encode(),
        SERVICE_WORKER: modules("site/service-worker.js")["site/service-worker.js"].encode(),
    }
    for slug, name in names.items():  # Last, so that no page is there before what it needs.
        files[name] = _page(slug, plan)
    write_site(folder, files)
    return sum(map(len, files.values()))


def _page(slug: str, plan: dict[str, Any]) -> bytes:
    return markup.render(
        "documents/site",
        title=plan["pages"][slug]["title"],
        import_map=import_map("site/site.js"),
        plan=plan | {"root": SITE.root if slug else "./"},
    ).encode()


def _lesson(kind: type[Lesson], host: Host, assets: Assets) -> dict[str, Any]:
    """Return a lesson's entry in the site's plan, with a frame to show while Python loads."""
    slug, page = kind.slug, unattended_page(kind(**layout_of(kind.slug).opens_with), host)
    return {
        "title": f"{page.layout.title} · {TITLE}",
        "scene": assets.add(f"{slug}.json", scene(kind, host)),
        "frame": assets.add(f"{slug}.bin", pack(page.channel.feed.changes())),
        "tours": {},
        "data": list(archives.data_files(kind)),
    }


def _first_step(kind: type[Lesson], tour: str, host: Host) -> bytes:
    """Return the packed frame that a newcomer to a tour would get from Python."""
    page = unattended_page(kind(), host)
    enter(page, Tour(host.course()[tour]), 0)
    return pack(page.channel.feed.changes())


def _integrity(content: bytes) -> str:
    """Return the integrity hash that the browser's `fetch` checks a file against."""
    return f"sha256-{b64encode(sha256(content).digest()).decode()}"


def _python(pyodide: Files, groups: dict[str, Files], assets: Assets) -> dict[str, Any]:
    """Add Python and its packages to the assets, and return what worker.js needs to know."""
    groups["stdlib"] = {"stdlib.zip": archives.write_zip(groups["stdlib"])}
    groups["snapshots"] = {
        name: text.encode()
        for kind in lessons().values()
        for name, text in zip(shell_files(kind), build_shell(kind), strict=True)
    }
    files = {name: (f"{name}.bin", archives.write_bundle(each)) for name, each in groups.items()}
    files |= {
        "wasm": ("python.wasm", pyodide["pyodide.asm.wasm"]),
        "lock": ("lock.json", pyodide["pyodide-lock.json"]),
        "loader": ("pyodide.js", pyodide["pyodide.mjs"]),
        "runtime": ("runtime.js", pyodide["pyodide.asm.mjs"]),
    }
    at_start = sum(len(content) for key, (_, content) in files.items() if key not in LATER)
    return {key: assets.add(*file) for key, file in files.items()} | {"bytes": at_start}
