"""git's configuration: the system's, the user's and a repository's."""

import os
import re
from collections.abc import Iterator

from leaklint.config import git
from leaklint.config.git.patterns import Pattern

MAX_INCLUDES = 100
_QUOTED = r'"(?:\\.|[^"\\\n])*+"'
_ENTRY = re.compile(
    rf"[#;][^\n]*|\[(?P<section>[\w.-]+)\s*(?P<subsection>{_QUOTED})?\]"
    rf'|(?P<key>[\w-]+)[ \t]*(?:=(?P<value>(?:{_QUOTED}|\\.|[^"\\#;\n])*+))?',
    re.DOTALL,
)


def user_file(name: str) -> str:
    folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return os.path.join(folder, "git", name)


def is_true(value: str) -> bool:
    return value.lower() in ("true", "yes", "on", "1")


def read_options(git_folder: str, common_folder: str) -> dict[str, str]:
    """The last value of each `section.key`, whose name is in lower case."""
    variables, files = os.environ, []
    if not is_true(variables.get("GIT_CONFIG_NOSYSTEM", "")):
        files.append(variables.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig"))
    if "GIT_CONFIG_GLOBAL" in variables:
        files.append(variables["GIT_CONFIG_GLOBAL"])
    else:
        files += [user_file("config"), os.path.expanduser("~/.gitconfig")]
    files += [os.path.join(common_folder, "config"), os.path.join(git_folder, "config.worktree")]
    included: list[str] = []
    return dict(entry for file in files for entry in _entries(file, git_folder, included))


def expanded(path: str, folder: str) -> str:
    """The file that a value names."""
    return os.path.join(folder, os.path.expanduser(path.partition("\0")[0]))


def _entries(file: str, git_folder: str, included: list[str]) -> Iterator[tuple[str, str]]:
    section, subsection, folder = "", "", os.path.dirname(file)
    for entry in _ENTRY.finditer(git.text(file)):
        if entry["section"]:
            section, subsection = entry["section"].lower(), _unquoted(entry["subsection"] or "")
        elif entry["key"]:
            key = f"{section}.{entry['key'].lower()}"
            value = "true" if entry["value"] is None else _unquoted(entry["value"].strip())
            includes = key == "include.path" or (
                key == "includeif.path" and _holds(subsection, git_folder, folder)
            )
            if includes and len(included) < MAX_INCLUDES:
                included.append(value)
                yield from _entries(expanded(value, folder), git_folder, included)
            elif not subsection:
                yield key, value


def _unquoted(text: str) -> str:
    return re.sub(r'\\\n|\\(.)|"', r"\1", text)


def _holds(condition: str, git_folder: str, folder: str) -> bool:
    """Whether an `includeIf` on the repository's place holds. Other kinds never do."""
    kind, _, pattern = condition.partition(":")
    if kind not in ("gitdir", "gitdir/i"):
        return False
    if pattern.startswith(("~", "./")):
        pattern = expanded(pattern.removeprefix("./"), folder).replace(os.sep, "/")
    pattern = "**/" + pattern.lstrip("/") + "**" * pattern.endswith("/")
    path = git_folder.replace(os.sep, "/")
    if kind == "gitdir/i":
        pattern, path = pattern.lower(), path.lower()
    return Pattern.parse(pattern).matches(path.split("/"))
