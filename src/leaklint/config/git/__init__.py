"""Which files git would list, from a repository's own files.

git is never run: it may be missing, it refuses a checkout that another user owns, and it starts
programs that the repository's configuration names.
"""

import os


def content(path: str) -> bytes:
    """A regular file's bytes. As for git, a file that cannot be read says nothing."""
    try:
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read()
    except OSError:
        pass
    return b""


def text(path: str) -> str:
    return content(path).decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
