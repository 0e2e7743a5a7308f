"""Reads a bundle, the file in which Hand in all puts the hand-ins of a whole assignment."""

from typing import Any

from geoapp.errors import InputError, quote

BUNDLE, BUNDLE_VERSION = "geoapp-assignment", 1
MOST_IN_BUNDLE = 200


def hand_ins_in(fields: dict[str, Any], exercise: str = "") -> list[dict[str, Any]]:
    if (version := fields.get("version")) != BUNDLE_VERSION:
        raise InputError(f"This geoapp cannot read a bundle of version {quote(version)}.")
    listed = fields.get("hand_ins")
    if not isinstance(listed, list) or len(listed) > MOST_IN_BUNDLE:
        raise InputError("The bundle is damaged.")
    # Whatever is no hand-in stays as an empty one, which marking then refuses with a reason.
    hand_ins = [each if isinstance(each, dict) else {} for each in listed]
    names = [str(each.get("exercise")).rpartition("/")[2] for each in hand_ins]  # As in week3/xor.
    wanted = [each for each, name in zip(hand_ins, names, strict=True) if exercise in ("", name)]
    if not wanted:
        which = f" for {quote(exercise)}" if exercise else ""
        raise InputError(f"The bundle holds no hand-in{which}.")
    return wanted
