"""What the command does with its options."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import NamedTuple

import click

from leaklint import report
from leaklint.config.discovery import discover, is_excluded
from leaklint.config.settings import Configuration, Selection, SettingsError, unknown
from leaklint.driver import runner
from leaklint.driver.runner import Mode, Result, Task
from leaklint.findings import SEVERITIES
from leaklint.report.text import printable, summary
from leaklint.rules import RULES
from leaklint.sources.read import size_limit

SECONDS_BEFORE_PROGRESS = 1.0
_FORMATS_WITH_FIXES = ("full", "json", "sarif")


class Options(NamedTuple):
    paths: Sequence[str]
    select: list[str] | None
    extend_select: list[str] | None
    ignore: list[str] | None
    output_format: str
    statistics: bool
    fix: bool
    unsafe_fixes: bool
    diff: bool
    fail_on: str | None
    exit_zero: bool
    baseline: str | None
    write_baseline: str | None
    config: str | None
    isolated: bool
    force_exclude: bool
    stdin_filename: str | None
    jobs: int | None
    no_shortcuts: bool


def complain(message: str) -> None:
    print(f"leaklint: {printable(message)}", file=sys.stderr)


def explain(code: str) -> int:
    by_name = {rule.name: rule for rule in RULES.values()}
    rule = RULES.get(code.upper()) or by_name.get(code)
    if rule is None:
        raise unknown("rule code", code, RULES)
    print(rule.documentation, end="")
    return 0


def list_rules() -> int:
    for rule in RULES.values():
        default = "" if rule.on_by_default else " (off by default)"
        print(f"{rule.code}  {rule.severity:7}  {rule.name:33}  {rule.summary}{default}")
    return 0


def check(options: Options) -> int:
    _validate(options)
    tasks = _tasks(options)
    if not tasks and not options.force_exclude:
        complain("warning: no Python scripts or notebooks were found")
    results = _run_with_progress(tasks, options.jobs)
    if options.write_baseline:
        return _write_baseline(options.write_baseline, results)
    _print(options, tasks, results)
    for result in results:
        if result.error:
            complain(f"error: cannot fix {result.path}: {result.error}")
    if any(result.error for result in results):
        return 2
    if options.diff:
        fails = any(result.diff for result in results)
    else:
        fails = any(
            SEVERITIES.index(finding.severity) <= SEVERITIES.index(task.settings.fail_on)
            for task, result in zip(tasks, results, strict=True)
            for finding in result.findings
        )
    return int(fails and not options.exit_zero)


def _validate(options: Options) -> None:
    if options.config and options.isolated:
        raise SettingsError("`--config` and `--isolated` cannot be used together")
    if options.write_baseline and (options.fix or options.diff):
        raise SettingsError("`--write-baseline` cannot be used with `--fix` or `--diff`")
    if options.statistics and options.output_format not in ("full", "concise", "json"):
        raise SettingsError(f"`--statistics` has no `{options.output_format}` format")
    if _reads_stdin(options) and set(options.paths) - {"-"}:
        raise SettingsError("standard input cannot be checked together with paths")


def _reads_stdin(options: Options) -> bool:
    return "-" in options.paths or options.stdin_filename is not None


def _tasks(options: Options) -> list[Task]:
    configuration = Configuration(
        Selection(options.select, options.extend_select or (), options.ignore or ()),
        file=options.config,
        isolated=options.isolated,
        fail_on=options.fail_on,
        baseline=options.baseline,
        takes_shortcuts=not options.no_shortcuts,
    )
    applies = options.fix or options.diff
    shows = options.output_format in _FORMATS_WITH_FIXES and not (
        options.statistics or options.write_baseline
    )
    mode = Mode(applies or shows, applies, options.unsafe_fixes, write=not options.diff)
    if _reads_stdin(options):
        name = options.stdin_filename or "-"
        settings = configuration.for_file(name)
        if options.force_exclude and is_excluded(name, configuration):
            settings = settings._replace(codes=frozenset())
        tasks = [Task(name, settings, mode, sys.stdin.buffer.read(size_limit(name) + 1))]
        if options.fix and len(tasks[0].content or b"") > size_limit(name):
            raise SettingsError("standard input is over the size limit")
    else:
        files = discover(options.paths or ["."], configuration, options.force_exclude)
        tasks = [Task(file, configuration.for_file(file), mode) for file in files]
    if options.write_baseline:
        return [task._replace(settings=task.settings._replace(baseline=None)) for task in tasks]
    for path in {task.settings.baseline for task in tasks}:
        if path:  # fail now, even if no file turns out to need it
            from leaklint.config import baseline

            baseline.load(path)
    return tasks


def _run_with_progress(tasks: list[Task], jobs: int | None) -> list[Result]:
    if not sys.stderr.isatty():
        return runner.run(tasks, jobs, lambda count: None)
    start, done = time.monotonic(), 0
    bars: list[Callable[[int], None]] = []
    with ExitStack() as stack:

        def on_done(count: int) -> None:
            nonlocal done
            done += count
            if (
                not bars
                and done < len(tasks)
                and time.monotonic() - start > SECONDS_BEFORE_PROGRESS
            ):
                bar = click.progressbar(
                    length=len(tasks), label="Checking", show_pos=True, file=sys.stderr
                )
                bars.append(stack.enter_context(bar).update)
                count = done
            for update in bars:
                update(count)

        return runner.run(tasks, jobs, on_done)


def _write_baseline(path: str, results: list[Result]) -> int:
    from leaklint.config import baseline

    findings = [finding for result in results for finding in result.findings]
    baseline.write(path, findings, [result.path for result in results])
    print(f"Recorded {len(findings)} finding{'s' * (len(findings) != 1)} in {printable(path)}.")
    return 0


def _print(options: Options, tasks: list[Task], results: list[Result]) -> None:
    if options.diff:
        for result in results:
            sys.stdout.buffer.write(result.diff.encode("utf-8", "surrogateescape"))
        return
    stream = sys.stdout
    if options.fix and _reads_stdin(options):
        sys.stdout.buffer.write(results[0].content or b"")
        stream = sys.stderr
    run = report.Run(
        [finding for result in results for finding in result.findings],
        files=len(tasks),
        fixed=sum(result.fixed for result in results),
        contents={result.path: result.content for result in results if result.content is not None},
        colour=not os.environ.get("NO_COLOR")
        and bool(os.environ.get("FORCE_COLOR") or stream.isatty()),
    )
    if options.statistics:
        from leaklint.report import statistics

        stream.writelines(statistics.render(run, as_json=options.output_format == "json"))
    else:
        stream.writelines(report.render(options.output_format, run))
    if run.fixed and options.output_format != "full":
        print(summary(run), file=sys.stderr)
