"""What a file keeps when it is rewritten, also when that fails."""

import errno
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import write

from leaklint.sources import write as writing
from leaklint.sources.write import write_atomically


def full_disk(*arguments):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture(params=["replaced", "linked", "refused"])
def path(request, monkeypatch):
    """A file that can be replaced by an equal one, and two that cannot."""
    made = write("folder/a.py", "the old content")
    if request.param == "linked":
        os.link(made, "other")
    if request.param == "refused":
        monkeypatch.setattr(os, "chown", full_disk)
    return made


@pytest.mark.skipif(not shutil.which("setfacl"), reason="needs setfacl")
@pytest.mark.parametrize(
    "acl", [["-m", "u:1234:rw", "folder/a.py"], ["-dm", "u:1234:rw", "folder"]]
)
def test_all_but_the_content_is_kept(path, acl):
    def described():
        status = path.stat()
        attributes = {name: os.getxattr(path, name) for name in os.listxattr(path)}
        return status.st_mode, status.st_uid, status.st_gid, status.st_nlink, attributes

    path.chmod(0o640), os.setxattr(path, "user.origin", b"lab")
    subprocess.run(["setfacl", *acl], check=True)
    if os.geteuid() == 0:
        subprocess.run(["chown", "4321:4322", path], check=True)
    before = described()
    write_atomically(str(path), b"new")
    assert (described(), path.read_text(), os.listdir("folder")) == (before, "new", ["a.py"])


@pytest.mark.parametrize("failing", [1, 2, 3])
def test_a_failed_write_loses_nothing(failing, monkeypatch):
    path, calls, sync = write("a.py", "the old content"), [], os.fsync
    os.link(path, "other")

    def failing_sync(descriptor):
        calls.append(descriptor)
        (full_disk if len(calls) == failing else sync)(descriptor)

    monkeypatch.setattr(os, "fsync", failing_sync)
    with pytest.raises(OSError, match="No space"):
        write_atomically("a.py", b"new")
    assert path.read_text() == "the old content" and sorted(os.listdir()) == ["a.py", "other"]


def test_a_copy_is_named_if_the_file_cannot_be_put_back(monkeypatch):
    path, fill = write("a.py", "the old content"), writing._fill
    os.link(path, "other")
    monkeypatch.setattr(
        writing,
        "_fill",
        lambda file, content: (full_disk if file.name.endswith(".py") else fill)(file, content),
    )
    with pytest.raises(OSError, match="what the file held is in") as raised:
        write_atomically("a.py", b"new")
    assert Path(raised.value.strerror.partition(" is in ")[2]).read_text() == "the old content"


def test_only_a_regular_file_is_replaced():
    os.mkfifo("pipe")
    with pytest.raises(OSError, match="not a regular file"):
        write_atomically("pipe", b"new")
