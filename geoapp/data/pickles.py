"""Recognising a pickled model, which is never loaded, since loading it can run any code."""

import re
import zlib
from contextlib import suppress

from geoapp.errors import InputError

TORCH_NAME = re.compile(r"\.(pth?|ckpt|pth\.tar)$", re.IGNORECASE)
OTHER_NAME = re.compile(r"\.(pkl|pickle|joblib)(\.(gz|z|bz2|xz|lzma|lz4))?$", re.IGNORECASE)
# PyTorch writes a zip that begins with data.pkl and its padding. Old versions wrote a magic number.
TORCH_START = re.compile(
    rb"PK\x03\x04.{26}[^\0/]*/data\.pklFB|\x80\x02\x8a\x0al\xfc\x9cF", re.DOTALL
)
OTHER_START = re.compile(rb"\x80[\x02-\x05]")
JSON_START = re.compile(rb"\s*[\[{]")
IS_PICKLE = "It is a pickle, which could run any code, so geoapp never loads one."
START = 4096  # The bytes that are looked at.


def pickle_advice(name: str, content: bytes) -> str:
    """Return why a file is refused and the lines that convert it, or "" if it is no pickle."""
    start, file = content[:START], re.sub(r"[^\w .()+-]", "_", re.split(r"[/\\]", name)[-1][-100:])
    with suppress(zlib.error):  # joblib may have compressed it, with zlib or gzip.
        start = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(start, START)
    if JSON_START.match(start):
        return ""
    if TORCH_START.match(start) or TORCH_NAME.search(name):
        library, loading = "torch", f'model.load_state_dict(torch.load("{file}"))'
        if b"_modules" in start:  # It holds the whole model, and not only its weights.
            loading = f'model = torch.load("{file}", weights_only=False)'
    elif OTHER_START.match(start) or OTHER_NAME.search(name):
        library, loading = "joblib", f'model = joblib.load("{file}")'
    else:
        return ""
    return (
        f"{IS_PICKLE} Whoever made it can convert it, where the model, X and y are defined:\n"
        f'import geoapp, {library}\n{loading}\ngeoapp.from_model(model, X, y).save("mine.json")'
    )


def refuse_pickle(name: str, content: bytes) -> None:
    if advice := pickle_advice(name, content):
        raise InputError(advice)
