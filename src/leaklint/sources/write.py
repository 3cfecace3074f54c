"""Replace a file's content, whole or not at all."""

import errno
import os
import shutil
import stat
from contextlib import suppress


def write_atomically(path: str, content: bytes, expected: bytes | None = None) -> None:
    """Write through symlinks and keep the file's mode. Raise `OSError` if the file is read-only,
    or if it no longer holds `expected`."""
    target = os.path.realpath(path)
    exists = os.path.exists(target)
    if exists and not (os.stat(target).st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only")
    temporary = os.path.join(os.path.dirname(target), f".leaklint-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if exists:
                shutil.copymode(target, temporary)
                with suppress(AttributeError, OSError):  # only root may give a file away
                    os.chown(temporary, os.stat(target).st_uid, os.stat(target).st_gid)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if expected is not None:
            with open(target, "rb") as current:
                if current.read() != expected:
                    raise OSError(errno.EAGAIN, "the file has changed since it was read")
        os.replace(temporary, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
