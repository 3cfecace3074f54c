"""The baseline file: findings that a team has accepted for now."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from leaklint.config.settings import UNCHECKED_CODES, SettingsError
from leaklint.findings import Finding
from leaklint.sources.lines import STRING_OR_COMMENT
from leaklint.sources.write import write_atomically

VERSION = 1


class Key(NamedTuple):
    path: str
    """From the baseline's folder."""
    code: str
    fingerprint: str
    cause: str
    """A digest of why something could not be checked. An entry without one accepts any cause."""


def fingerprint(finding: Finding) -> str:
    """A digest of the statement that leaves out its position, comments and layout.

    Baselines store it, so changing it needs a new format version.
    """
    text = STRING_OR_COMMENT.sub(
        lambda token: "" if token[0].startswith("#") else token[0].replace("'", '"'),
        "\n".join(finding.statement.lines),
    )
    text = "".join(text.replace("\\\n", "").split())
    for bracket in ")]}":
        text = text.replace(f",{bracket}", bracket)
    return _digest(text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def _relative(path: str, baseline: str) -> str:
    folder = os.path.realpath(os.path.dirname(os.path.abspath(baseline)))
    return os.path.relpath(os.path.realpath(path), folder).replace(os.sep, "/")


def _key(finding: Finding, baseline: str) -> Key:
    cause = ""
    if finding.code in UNCHECKED_CODES:  # less its numbers, which move with lines and cells
        cause = _digest(re.sub(r"\b\d+\b", "", finding.message))
    return Key(_relative(finding.span.path, baseline), finding.code, fingerprint(finding), cause)


def load(path: str) -> Counter[Key]:
    try:
        status = os.stat(path)
        return _load(path, (status.st_mtime_ns, status.st_size))
    except OSError as error:
        raise SettingsError(
            f"cannot read the baseline {path}: {error.strerror}; `--write-baseline` creates one"
        ) from error


@lru_cache(maxsize=8)
def _load(path: str, _version_on_disk: object) -> Counter[Key]:
    with open(path, "rb") as file:
        content = file.read()
    try:
        stored = json.loads(content)
        version = stored["version"]
        if version == VERSION:
            counts: Counter[Key] = Counter()
            for entry in stored["findings"]:
                fields = entry["path"], entry["code"], entry["fingerprint"], entry.get("cause", "")
                counts[Key(*map(str, fields))] += int(entry["count"])
            return counts
    except (ValueError, LookupError, TypeError, RecursionError, OverflowError) as error:
        raise SettingsError(f"{path} is not a leaklint baseline ({error!r})") from error
    raise SettingsError(f"{path} has format version {version}, and this leaklint reads {VERSION}")


def new_findings(findings: list[Finding], path: str) -> list[Finding]:
    known, used, new = load(path), Counter[Key](), []
    for finding in findings:
        key = _key(finding, path)
        for entry in (key, key._replace(cause="")):
            if used[entry] < known[entry]:
                used[entry] += 1
                break
        else:
            new.append(finding)
    return new


def write(path: str, findings: Iterable[Finding], checked: Mapping[str, Collection[str]]) -> None:
    """Record the findings. `checked` has the codes that were checked in each file. Other entries
    are kept while their files exist."""
    counts = Counter(_key(finding, path) for finding in findings)
    if os.path.exists(path) and os.path.getsize(path):
        replaced = {_relative(file, path): codes for file, codes in checked.items()}
        for key, count in load(path).items():
            exists = os.path.exists(os.path.join(os.path.dirname(path), key.path))
            if exists and key.code not in replaced.get(key.path, ()):
                counts[key] = count
    entries = [
        {field: value for field, value in key._asdict().items() if value} | {"count": count}
        for key, count in sorted(counts.items())
    ]
    content = json.dumps({"version": VERSION, "findings": entries}, indent=2) + "\n"
    try:
        write_atomically(path, content.encode())
    except OSError as error:
        raise SettingsError(f"cannot write the baseline {path}: {error.strerror}") from error
