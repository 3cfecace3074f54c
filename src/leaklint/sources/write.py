"""Change a file's content and nothing else about it, whole or not at all."""

import errno
import os
import stat
from contextlib import suppress
from typing import BinaryIO


def write_atomically(path: str, content: bytes, expected: bytes | None = None) -> None:
    """Write through symlinks, and keep the mode, owner, group, ACL, extended attributes and hard
    links. Raise `OSError` if the file is read-only, or if it no longer holds `expected`.

    A new file is renamed over the old one where it can be made its equal. Otherwise the old one is
    overwritten, while a copy lies beside it.
    """
    target = os.path.realpath(path)
    status = os.stat(target) if os.path.exists(target) else None
    if status and not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "not a regular file")
    if status and not (status.st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only")
    spare = _beside(target, "tmp")
    try:
        _create(spare, content, 0o600 if status else 0o666)
        can_replace = status is None or _make_equal(spare, target, status)
        if expected is not None:
            with open(target, "rb") as current:
                if current.read() != expected:
                    raise OSError(errno.EAGAIN, "the file has changed since it was read")
        if can_replace:
            os.replace(spare, target)
        else:
            _overwrite(target, content)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(spare)


def _beside(target: str, suffix: str) -> str:
    return os.path.join(os.path.dirname(target), f".leaklint-{os.urandom(6).hex()}.{suffix}")


def _create(path: str, content: bytes, mode: int) -> None:
    with open(path, "xb", 0, opener=lambda name, flags: os.open(name, flags, mode)) as file:
        try:
            _fill(file, content)
        except BaseException:
            file.close()
            os.unlink(path)
            raise


def _fill(file: BinaryIO, content: bytes) -> None:
    """The file is unbuffered, so that no part of a failed write is left to land later."""
    file.seek(0)
    rest = memoryview(content)
    while rest:
        rest = rest[file.write(rest) :]
    file.truncate()
    os.fsync(file.fileno())


def _make_equal(spare: str, target: str, status: os.stat_result) -> bool:
    """Give the spare all that the target has besides its content, and say whether that worked."""
    if status.st_nlink > 1 or not hasattr(os, "listxattr"):  # only Linux lets Python copy an ACL
        return False
    try:
        os.chown(spare, status.st_uid, status.st_gid)
        wanted, inherited = _attributes(target), _attributes(spare)
        for name in inherited.keys() - wanted.keys():
            os.removexattr(spare, name)
        for name, value in wanted.items() - inherited.items():
            os.setxattr(spare, name, value)
        os.chmod(spare, stat.S_IMODE(status.st_mode))
    except OSError:
        return False
    return True


def _attributes(path: str) -> dict[str, bytes]:
    """The extended attributes, of which the ACL is one."""
    try:
        return {name: os.getxattr(path, name) for name in os.listxattr(path)}
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        return {}


def _overwrite(target: str, content: bytes) -> None:
    with open(target, "r+b", 0) as file:
        original, copy = file.readall(), _beside(target, "bak")
        _create(copy, original, 0o600)
        try:
            _fill(file, content)
        except BaseException:
            try:
                _fill(file, original)
            except OSError as error:
                cause = f"{error.strerror}; what the file held is in {copy}"
                raise OSError(error.errno, cause) from error
            os.unlink(copy)
            raise
        os.unlink(copy)
