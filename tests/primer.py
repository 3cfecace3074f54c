"""Check a folder with two versions of leaklint, and print the findings gained and lost, by code.

    python tests/primer.py DIR                           the last commit against the working tree
    python tests/primer.py DIR --old main~5 --new main   two commits
    python tests/primer.py DIR --old . --new-flags=--no-shortcuts

The exit status is 1 if anything differs. A commit's findings are kept in the user's cache folder
for as long as the folder's files stay the same.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import click

ROOT = Path(__file__).parent.parent
WORKING_TREE = "."
COMPARED = ("severity", "message", "note", "help", "trace", "fix")
KINDS = ("gained", "lost", "changed")


def git(repository, *arguments):
    result = subprocess.run(["git", "-C", repository, *arguments], capture_output=True)
    if result.returncode:
        raise click.ClickException(result.stderr.decode().strip())
    return result.stdout


def check(source, folder, flags):
    command = [sys.executable, "-P", "-m", "leaklint", "--isolated", "--select", "ALL"]
    result = subprocess.run(
        [*command, "--exit-zero", "--output-format", "json", *shlex.split(flags)],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(source)},
        stdout=subprocess.PIPE,
    )
    if result.returncode:
        raise click.ClickException(f"leaklint exited with {result.returncode}")
    return result.stdout


def findings(repository, version, folder, flags):
    if version == WORKING_TREE:
        return json.loads(check(repository / "src", folder, flags))
    tree = git(repository, "rev-parse", f"{version}:src")
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    key = (tree, flags, [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in files])
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "leaklint-primer")
    kept = home / f"{hashlib.sha256(ascii(key).encode()).hexdigest()}.json"
    if not kept.exists():
        with tempfile.TemporaryDirectory() as copy:
            archive = git(repository, "archive", version, "src")
            subprocess.run(["tar", "-x", "-C", copy], input=archive, check=True)
            output = check(Path(copy, "src"), folder, flags)
        home.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(output)
    return json.loads(kept.read_bytes())


def by_place(found):
    return {(f["code"], f["filename"], f["cell"] or 0, *f["location"].values()): f for f in found}


def differences(old, new):
    """Each difference as its kind, its place, the finding, and the fields that changed."""
    old, new = by_place(old), by_place(new)
    for place in sorted(old | new):
        if place not in old or place not in new:
            yield "lost" if place in old else "gained", place, (old.get(place) or new[place]), []
        elif fields := [name for name in COMPARED if old[place][name] != new[place][name]]:
            yield "changed", place, new[place], fields


@cache
def script_lines(path):
    return Path(path).read_text(encoding="utf-8", errors="replace").split("\n")


@click.command(help=__doc__.replace("\n\n    ", "\n\n\b\n    ", 1))
@click.argument("folder", type=click.Path(True, False, resolve_path=True, path_type=Path))
@click.option(
    "--old", default="HEAD", show_default=True, help="A commit, or . for the working tree."
)
@click.option("--new", default=WORKING_TREE, show_default=True, help="The same.")
@click.option("--old-flags", default="", help="More flags for the old version.")
@click.option("--new-flags", default="", help="More flags for the new version.")
@click.option("--repository", default=ROOT, type=click.Path(resolve_path=True, path_type=Path))
def main(folder, old, new, old_flags, new_flags, repository):
    before = findings(repository, old, folder, old_flags)
    after = findings(repository, new, folder, new_flags)
    counts = Counter()
    for kind, (code, path, cell, row, _), finding, fields in differences(before, after):
        counts[code, kind] += 1
        place = f"{os.path.relpath(path, folder)}:{f'cell {cell}:' if cell else ''}{row}"
        print(f"{kind} {code} {place} {', '.join(fields) or finding['message']}")
        if not cell and not fields and os.path.isfile(path):
            print(*(f"    {line.strip()[:160]}" for line in script_lines(path)[row - 1 : row]))
    print(f"{len(before):,} findings before, {len(after):,} after")
    for code in sorted({code for code, _ in counts}):
        print(code, *(f"{counts[code, kind]:5} {kind}" for kind in KINDS))
    sys.exit(bool(counts))


if __name__ == "__main__":
    main()
