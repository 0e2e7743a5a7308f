"""Getting a link back from what mail, chat and Markdown make of it. Nothing is fetched."""

import base64
import re
import string
from urllib.parse import unquote

MAX_WRAPPINGS = 6  # A mail that is forwarded passes a scanner each time.

MARKDOWN = re.compile(r"[^/?#\[]*\[[^\]]*\]\((\S+)")
AFTER_WORDS = re.compile(r"[^/?#]*?(?<!\w)(https?://\S+)", re.I)
OPENERS = " ([<\"'“‘«`*"
CLOSERS = " .,;:!?)]>\"'”’»`*"
ENCODED_CLOSERS = ("%22", "%27", "%29", "%3E", "%3e")
AMPERSAND = re.compile(r"&(?:amp(?:;|%3B)|#0*38;|#x0*26;)+", re.I)
HASH = re.compile(r"%(?:25)*23(?=\w+(?:=|%3D|%253D))", re.I)

# Outlook's Safe Links, Google's /url and their like have the link, quoted, in their query.
REDIRECT = re.compile(r"[^#]*?[?&](?:url|q|u|a)=(https?(?::|%3A)[^&#]*)[^#]*(#.*)?", re.I)
# Proofpoint's URL Defense has two codes of its own.
PROOFPOINT_2 = re.compile(r"[^?#]*/v2/url\?u=(https?-3A[^&]*)")
PROOFPOINT_3 = re.compile(r"(?:https?://)?[^/]*/v3/__(http.*)__;([\w-]*)", re.ASCII)
RUN_LENGTHS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"


def clean(text: str) -> str:
    """Return a pasted link without the wrapping and quoting that other programs added."""
    link = re.sub(r"[\t\r\n]", "", text.strip())
    for _ in range(MAX_WRAPPINGS):
        link = AMPERSAND.sub("&", re.sub(r"\\(?=[_&#])", "", _trim(link)))
        inner = _unwrap(link) or _restore_hash(link)
        if inner == link:
            break
        link = inner
    return link


def _trim(text: str) -> str:
    """Return a link without the sentence, brackets or quotes around it."""
    if found := MARKDOWN.match(text):
        text = found[1]
    if text[:1] + text[-1:] in ("''", "‘’", "``"):
        text = text[1:-1]
    if (found := AFTER_WORDS.match(text)) and found.start(1):
        text = re.split('[">]', found[1])[0]
    text = text.lstrip(OPENERS)
    head, key, expression = text.rpartition("expression=")
    if key and not re.search("[&#]", expression):  # It may well end in a prime or a parenthesis.
        return head + key + _trim_expression(expression)
    text = text.rstrip(CLOSERS)
    return text[:-3] if text.endswith(ENCODED_CLOSERS) else text


def _trim_expression(text: str) -> str:
    stem = text.rstrip(CLOSERS)
    unclosed = unquote(stem).count("(") - unquote(stem).count(")")
    for sign in text[len(stem) :]:
        if sign not in "'’" and not (sign == ")" and unclosed > 0):
            break
        stem, unclosed = stem + sign, unclosed - (sign == ")")
    return stem


def _unwrap(link: str) -> str | None:
    """Return the link that this one redirects to, or None if it is no redirect."""
    if found := PROOFPOINT_3.match(link):
        return _fill_stars(found[1], found[2])
    if found := PROOFPOINT_2.match(link):
        return unquote(found[1].translate(str.maketrans("-_", "%/")))
    if found := REDIRECT.fullmatch(link):
        inner = unquote(found[1])
        return inner if "#" in inner else inner + (found[2] or "")  # As a browser would.
    return unquote(link) if re.match(r"(?i)https?%3A", link) else None


def _fill_stars(link: str, packed: str) -> str | None:
    """Put back the characters that Proofpoint replaced with stars in a link.

    Each * stands for the next packed character, **A for the next two, **B for three.
    """
    try:
        signs = iter(base64.urlsafe_b64decode(packed + "==").decode(errors="replace"))
    except ValueError:
        return None

    def fill(stars: re.Match[str]) -> str:
        count = RUN_LENGTHS.index(stars[1]) + 2 if stars[1] else 1
        return "".join(next(signs, "") for _ in range(count))

    return re.sub(r"\*(?:\*([\w-]))?", fill, link, flags=re.ASCII)


def _restore_hash(link: str) -> str:
    """Undo the quoting of a link's #, and of all after it where that was quoted too."""
    address, hash_sign, fragment = (link if "#" in link else HASH.sub("#", link, 1)).partition("#")
    return address + hash_sign + (fragment if "=" in fragment else unquote(fragment))
