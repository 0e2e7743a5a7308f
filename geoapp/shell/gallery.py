"""The front page."""

import json
from functools import lru_cache
from typing import Any

from geoapp.course.course import Listing, listings
from geoapp.course.exercise import Exercise
from geoapp.course.hand_ins import MAX_STUDENT
from geoapp.course.points import marked_questions, worth_of
from geoapp.course.revisions.terms import describe_edition
from geoapp.course.tour import Tour
from geoapp.model.folders import file_of, lessons
from geoapp.model.storage.saved import MAX_FILE_BYTES
from geoapp.shell import markup
from geoapp.shell.coursework.questions import points_text
from geoapp.shell.host import Host
from geoapp.shell.layout import COURSE_PARTS, Layout, layouts_by_part
from geoapp.shell.script import import_map

TITLE = "Neural Geometry"
NO_THUMBNAIL = markup.HERE / "templates/gallery/thumbnail.svg"


def gallery(host: Host) -> str:
    return _gallery(host, listings(host.course()))


@lru_cache(maxsize=2)
def _gallery(host: Host, course: tuple[Listing, ...]) -> str:
    """Return the front page's HTML.

    Each lesson's own tour is listed with the lesson, and any other with the exercises.
    """
    tours = {e.lesson: e for e in course if e.is_lessons_tour}
    parts = layouts_by_part()
    return markup.render(
        "gallery/gallery",
        title=TITLE,
        course_parts=parts,
        mottoes=COURSE_PARTS,
        names=_names(parts),
        links=host.links,
        tours=tours,
        exercises=[each for each in course if not (each.is_assigned or each.is_lessons_tour)],
        assignments=_assignments(course),
        limits={"student": MAX_STUDENT, "bytes": MAX_FILE_BYTES},
        fonts=markup.fonts(),
        thumbnails={slug: _thumbnails(slug) for slug in lessons()},
        import_map=import_map("gallery/gallery.js"),
    )


def _names(parts: dict[str, dict[str, Layout]]) -> dict[str, str]:
    """Return each lesson's title, after its number if it is in one of the course's own parts."""
    layouts = (each for members in parts.values() for each in members.items())
    return {
        slug: f"{number} · {layout.title}" if layout.part in COURSE_PARTS else layout.title
        for number, (slug, layout) in enumerate(layouts, 1)
    }


def _assignments(course: tuple[Listing, ...]) -> list[dict[str, Any]]:
    """Return an assignment for the instructor's folder itself, and one for each sub-folder."""
    by_folder: dict[str, list[Exercise]] = {}
    for listing in course:
        if listing.is_assigned:
            by_folder.setdefault(listing.name.rpartition("/")[0], []).append(listing.exercise())
    return [_assignment(folder, assigned) for folder, assigned in by_folder.items()]


def _assignment(folder: str, assigned: list[Exercise]) -> dict[str, Any]:
    points = {each.name: worth_of(each) for each in assigned}
    return {
        "name": folder or "assignment",
        "title": folder or "Your assignment",
        "exercises": assigned,
        "total": points_text(sum(points.values())),
        "worths": {name: points_text(worth) if worth else "" for name, worth in points.items()},
        "editions": {each.name: json.dumps(describe_edition(each)) for each in assigned},
        "counts": {
            each.name: len(Tour(each).goals()) + len(marked_questions(each)) + bool(each.question)
            for each in assigned
        },
    }


def _thumbnails(slug: str) -> list[str]:
    """Return the URL of a lesson's thumbnail, and then that for the dark theme if it has one."""
    found = {
        name: markup.data_url(path, f"image/{kind}")
        for name in ("thumbnail", "thumbnail-dark")
        for kind in ("jpeg", "png", "webp")
        if (path := file_of(slug, f"{name}.{kind}"))
    }
    return [*found.values()] or [markup.data_url(NO_THUMBNAIL, "image/svg+xml")]
