"""Images in the files that people share them in."""

import struct
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from PIL import Image


def bars(n=60, side=8, classes=3, seed=0):
    """Noisy images with blank edges, in which class k has a bright row k + 1."""
    labels, pixels = np.arange(n) % classes, np.zeros((n, side, side), np.uint8)
    pixels[:, 1:-1, 1:-1] = np.random.default_rng(seed).integers(0, 90, (n, side - 2, side - 2))
    pixels[np.arange(n), labels + 1, 1:-1] = 255
    return pixels, labels


def as_csv(pixels, labels, mark=",", head=(), row=lambda k, label, cells: [label, *cells]):
    flat = pixels.reshape(len(pixels), -1).tolist()
    rows = [row(k, label, cells) for k, (label, cells) in enumerate(zip(labels, flat, strict=True))]
    return "".join(mark.join(map(str, each)) + "\n" for each in [head] * bool(head) + rows).encode()


def as_idx(array):
    return (
        struct.pack(f">3sB{array.ndim}I", b"\0\0\x08", array.ndim, *array.shape)
        + array.astype("u1").tobytes()
    )


def as_picture(array, kind="PNG", **options):
    file = BytesIO()
    Image.fromarray(array).save(file, kind, **options)
    return file.getvalue()


def as_zip(files):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def choose(tab, button, files):
    with tab.page.expect_file_chooser() as chooser:
        tab.button(button).click()
    chooser.value.set_files([{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()])
