"""The paths in git's index, in its formats 2 to 4."""

import os
import struct

from leaklint.config import git

_STAT_BYTES = 40
_HAS_MORE_FLAGS = 0x4000


def tracked_paths(git_folder: str, hash_bytes: int, name: str = "index") -> list[str]:
    """Of a damaged index, as many as can be read."""
    data, paths = git.content(os.path.join(git_folder, name)), []
    try:
        signature, version, count = struct.unpack_from(">4sII", data)
        if signature != b"DIRC":
            return []
        offset, path = 12, b""
        for _ in range(count):
            start = offset + _STAT_BYTES + hash_bytes
            start += 4 if struct.unpack_from(">H", data, start)[0] & _HAS_MORE_FLAGS else 2
            if version < 4:
                path = data[start : (end := data.index(0, start))]
                offset += (end - offset + 8) & ~7
            else:  # each path says how much to drop from the end of the one before
                dropped, start = _number(data, start)
                path = path[: len(path) - dropped] + data[start : (end := data.index(0, start))]
                offset = end + 1
            paths.append(os.fsdecode(path))
        if name == "index" and (shared := _shared_index(data, offset, hash_bytes)):
            paths += tracked_paths(git_folder, hash_bytes, shared)
    except (struct.error, ValueError, IndexError):
        pass
    return paths


def _number(data: bytes, offset: int) -> tuple[int, int]:
    """A number of variable length, and where it ends."""
    value = -1
    for end, byte in enumerate(data[offset : offset + 8], offset + 1):
        value = (value + 1) << 7 | byte & 0x7F
        if byte < 0x80:
            return value, end
    raise ValueError


def _shared_index(data: bytes, offset: int, hash_bytes: int) -> str | None:
    """The file that holds the rest of a split index."""
    while offset + 8 <= len(data) - hash_bytes:
        extension, size = struct.unpack_from(">4sI", data, offset)
        offset += 8
        if extension == b"link":
            return f"sharedindex.{data[offset : offset + hash_bytes].hex()}"
        offset += size
    return None
