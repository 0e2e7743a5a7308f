"""A script for the browser's version of Python: compiles sources.zip into bytecode.zip."""

import marshal
import struct
from contextlib import suppress
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile

HEADER = MAGIC_NUMBER + struct.pack("<I8x", 0b01)  # Never to be checked against a source: PEP 552.

if __name__ == "__main__":
    with ZipFile("sources.zip") as sources, ZipFile("bytecode.zip", "w") as bytecode:
        for key in sources.namelist():
            _, level, name = key.split("/", 2)
            with suppress(SyntaxError):  # It stays as it is, and fails only if it is imported.
                code = compile(
                    sources.read(key), name, "exec", dont_inherit=True, optimize=int(level)
                )
                bytecode.writestr(key, HEADER + marshal.dumps(code))
