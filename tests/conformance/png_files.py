"""PNG files, written and read with no library, so that they can judge the command's."""

import struct
import zlib
from pathlib import Path

Rows = list[list[tuple[int, ...]]]

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
# The first column and row of each pass, and its steps.
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
         (0, 1, 1, 2)]


def pack(values: list[int], depth: int) -> bytes:
    if depth == 8:
        return bytes(values)
    bits = "".join(f"{value:0{depth}b}" for value in values)
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8, "big")


def encode(rows: Rows, kind: int = RGBA, depth: int = 8, interlaced: bool = False,
           **chunks: bytes) -> bytes:
    """Rows run from the top down. `chunks` are further ones, such as PLTE."""
    lines = bytearray()
    for x, y, across, down in ADAM7 if interlaced else [(0, 0, 1, 1)]:
        for row in rows[y::down]:
            values = [value for pixel in row[x::across] for value in pixel]
            lines += b"\0" + pack(values, depth) if values else b""
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), depth, kind, 0, 0, interlaced)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(lines), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(f">I4s{len(data)}sI", len(data), name.encode(), data,
                    zlib.crc32(name.encode() + data)) for name, data in parts.items())


def read(path: Path) -> Rows:
    """The rows of an 8-bit RGBA file."""
    data, packed, at = path.read_bytes(), b"", 8
    width, height = struct.unpack_from(">II", data, 16)
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8:at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12

    filtered = iter(zlib.decompress(packed))
    rows = [[0] * (4 * width + 4)]
    for _ in range(height):
        method, row = next(filtered), [0] * 4
        for x in range(4 * width):
            left, up, corner = row[x], rows[-1][x + 4], rows[-1][x]
            paeth = min(left, up, corner, key=lambda near: abs(left + up - corner - near))
            row.append((next(filtered) + (0, left, up, (left + up) // 2, paeth)[method]) % 256)
        rows.append(row)
    return [[tuple(row[x:x + 4]) for x in range(4, len(row), 4)] for row in rows[1:]]
