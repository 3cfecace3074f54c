"""The baseline file: findings that a team has accepted for now."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from leaklint.config.settings import SettingsError
from leaklint.findings import Finding
from leaklint.sources.lines import STRING_OR_COMMENT
from leaklint.sources.write import write_atomically

VERSION = 1
Key = tuple[str, str, str]
"""A path from the baseline's folder, a code, and a fingerprint."""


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
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def _relative(path: str, baseline: str) -> str:
    folder = os.path.realpath(os.path.dirname(os.path.abspath(baseline)))
    return os.path.relpath(os.path.realpath(path), folder).replace(os.sep, "/")


def _key(finding: Finding, baseline: str) -> Key:
    return _relative(finding.span.path, baseline), finding.code, fingerprint(finding)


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
                counts[str(entry["path"]), entry["code"], entry["fingerprint"]] += int(
                    entry["count"]
                )
            return counts
    except (ValueError, LookupError, TypeError, RecursionError, OverflowError) as error:
        raise SettingsError(f"{path} is not a leaklint baseline ({error!r})") from error
    raise SettingsError(f"{path} has format version {version}, and this leaklint reads {VERSION}")


def new_findings(findings: list[Finding], path: str) -> list[Finding]:
    known, used, new = load(path), Counter[Key](), []
    for finding in findings:
        key = _key(finding, path)
        used[key] += 1
        if used[key] > known[key]:
            new.append(finding)
    return new


def write(path: str, findings: Iterable[Finding], checked: Iterable[str]) -> None:
    """Record the findings. Entries for files that exist and were not checked are kept."""
    counts = Counter(_key(finding, path) for finding in findings)
    if os.path.exists(path) and os.path.getsize(path):
        replaced, folder = {_relative(file, path) for file in checked}, os.path.dirname(path)
        for key, count in load(path).items():
            if key[0] not in replaced and os.path.exists(os.path.join(folder, key[0])):
                counts[key] = count
    entries = [
        {"path": file, "code": code, "fingerprint": digest, "count": count}
        for (file, code, digest), count in sorted(counts.items())
    ]
    content = json.dumps({"version": VERSION, "findings": entries}, indent=2) + "\n"
    try:
        write_atomically(path, content.encode())
    except OSError as error:
        raise SettingsError(f"cannot write the baseline {path}: {error.strerror}") from error
