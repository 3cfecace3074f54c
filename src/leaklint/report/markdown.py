"""Markdown for a job summary or a review, with a Mermaid diagram of each error."""

import re
from collections import Counter
from collections.abc import Iterator

from leaklint.findings import SEVERITIES, Finding, Label
from leaklint.report import Run
from leaklint.report.causes import Cause, causes, source_line
from leaklint.report.text import by_level, clipped, counted, location, printable, summary

MAX_NODE_WIDTH = 60
MAX_STEPS_DRAWN = 3
MAX_BYTES = 1_000_000
"""For the findings. GitHub drops a job summary of over 1 MiB, and the rest is for the totals."""


def render(run: Run) -> Iterator[str]:
    sections, room = {}, MAX_BYTES
    numbered = list(enumerate(causes(run.findings)))
    for number, cause in sorted(numbered, key=lambda e: SEVERITIES.index(e[1].first.severity)):
        section = "".join(_section(cause))
        size = size_of(section)
        if size <= room:
            sections[number], room = section, room - size
    yield f"## leaklint\n\n{prose(summary(run))}\n"
    if left_out := [
        f for number, cause in numbered if number not in sections for f in cause.findings
    ]:
        yield _omission(left_out)
    yield from (sections[number] for number in sorted(sections))


def size_of(text: str) -> int:
    """The most that it can take, whatever the output's encoding and line ends."""
    return len(text.encode("ascii", "backslashreplace")) + text.count("\n")


def _omission(findings: list[Finding]) -> str:
    codes = Counter(sorted(finding.code for finding in findings))
    return (
        f"\n**{counted(len(findings), 'finding')} left out**, to stay under GitHub's 1 MiB: "
        f"{by_level(findings)} ({', '.join(f'{n:,} of {code}' for code, n in codes.items())}). "
        "`--output-format concise` lists them all.\n"
    )


def _section(cause: Cause) -> Iterator[str]:
    first = cause.first
    yield f"\n### {first.code} ({first.severity}) at {code(location(first.span))}\n\n"
    yield prose(cause.headline) + "\n"
    for label, stops in cause.statements:
        if len(cause.findings) > 1:
            yield f"\n{_stop(label)}\n"
        if label.lines:
            yield "\n" + block("python", [_source(line) for line in label.lines])
        yield _list([*map(_stop, stops)])
    for heading, labels in cause.rest.items():
        yield f"\n{prose(heading)}\n"
        yield _list(
            [f"{code(location(at.span))}: {code(printable(source_line(at)))}" for at in labels]
        )
    if first.severity == "error" and cause.trace:
        yield "\n" + block("mermaid", list(_diagram(cause)))
    elif cause.trace and (cause.rest or cause.statements[-1].stops):
        yield "\nFrom there:\n"  # or the two lists would be one
    remarks = (("Why it matters", cause.notes), ("What to do", cause.helps))
    yield _list(
        [*map(_stop, cause.trace)]
        + [
            f"**{title}{_text(scope)}:** {prose(text)}"
            for title, its in remarks
            for text, scope in its
        ]
    )


def _stop(label: Label) -> str:
    return f"{code(location(label.span))}: {prose(label.text)}"


def _list(items: list[str]) -> str:
    return "\n" * bool(items) + "".join(f"- {item}\n" for item in items)


def _source(line: str) -> str:
    """A line of a string may look like `::command::`, which a job's log would obey."""
    return re.sub(r"^( *):(?=:.*::)", r"\1\\x3a", printable(line.expandtabs(4)))


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str) -> str:
    pad = " " * ("`" in text)
    return f"{_fence(text, 1)}{pad}{text}{pad}{_fence(text, 1)}"


def block(language: str, lines: list[str]) -> str:
    text = "\n".join(lines)
    return f"{_fence(text, 3)}{language}\n{text}\n{_fence(text, 3)}\n"


def prose(text: str) -> str:
    """Keep the message's code spans, and escape all else that Markdown would act on."""
    pieces = re.split("(`[^`]+`)", printable(text))
    return "".join(piece if number % 2 else _text(piece) for number, piece in enumerate(pieces))


def _text(text: str) -> str:
    return re.sub(r"[][\\`*_<>&#|~!@$]", r"\\\g<0>", text)


def _node(label: Label) -> str:
    span = label.span
    source = clipped(" ".join("\n".join(label.lines)[span.column - 1 :].split()), MAX_NODE_WIDTH)
    place = f"line {span.line}" if span.cell is None else f"cell {span.cell}, line {span.line}"
    return "<br>".join(map(node_text, (source, f"{place}, {label.text}")))


def node_text(text: str) -> str:
    return re.sub(r"[^\w ,.=()-]|_", lambda found: f"#{ord(found[0])};", printable(text))


def _diagram(cause: Cause) -> Iterator[str]:
    """The statements side by side, and then the trace that they share."""
    steps = [_node(finding.primary) for finding in cause.findings[:MAX_STEPS_DRAWN]]
    if more := len(cause.findings) - len(steps):
        steps.append(counted(more, "more statement"))
    names = [f"s{number}" for number in range(len(steps))]
    yield "flowchart TD"
    for name, text in zip(names, steps, strict=True):
        start = 'rows(["the rows"])' if name == names[0] else "rows"
        yield f'    {start} --> {name}["{text}"]'
    last = " & ".join(names)
    for number, label in enumerate(cause.trace, len(steps)):
        yield f'    {last} --> s{number}["{_node(label)}"]'
        last = f"s{number}"
    yield from (f"    style {name} stroke:#d1242f,stroke-width:3px" for name in names)
