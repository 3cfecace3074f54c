"""Markdown for a job summary or a review, with a Mermaid diagram of each error."""

import re
from collections.abc import Iterator

from leaklint.findings import Finding, Label
from leaklint.report import Run
from leaklint.report.text import location, printable, summary

MAX_NODE_WIDTH = 60


def render(run: Run) -> Iterator[str]:
    yield f"## leaklint\n\n{summary(run)}\n"
    for finding in run.findings:
        yield f"\n### {finding.code} ({finding.severity}) at {_code(location(finding.span))}\n\n"
        yield _prose(finding.message) + "\n"
        if finding.primary.lines:
            yield "\n" + _block(
                "python", [printable(line.expandtabs(4)) for line in finding.primary.lines]
            )
        if finding.severity == "error" and finding.trace:
            yield "\n" + _block("mermaid", list(_diagram(finding)))
        items = [f"{_code(location(label.span))}: {_prose(label.text)}" for label in finding.trace]
        notes = (("Why it matters", finding.note), ("What to do", finding.help))
        items += [f"**{title}:** {_prose(text)}" for title, text in notes if text]
        if items:
            yield "\n" + "".join(f"- {item}\n" for item in items)


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    pad = " " * ("`" in text)
    return f"{_fence(text, 1)}{pad}{text}{pad}{_fence(text, 1)}"


def _block(language: str, lines: list[str]) -> str:
    text = "\n".join(lines)
    return f"{_fence(text, 3)}{language}\n{text}\n{_fence(text, 3)}\n"


def _prose(text: str) -> str:
    """Keep the message's code spans, and escape all else that Markdown would act on."""
    return re.sub(
        r"(`[^`]+`)|[][\\`*_<>&#|~!@$]", lambda found: found[1] or "\\" + found[0], printable(text)
    )


def _node(label: Label) -> str:
    span = label.span
    code = " ".join("\n".join(label.lines)[span.column - 1 :].split())
    code = code if len(code) <= MAX_NODE_WIDTH else code[: MAX_NODE_WIDTH - 3] + "..."
    place = f"line {span.line}" if span.cell is None else f"cell {span.cell}, line {span.line}"
    return "<br>".join(
        re.sub(r"[^\w ,.=()-]|_", lambda found: f"#{ord(found[0])};", printable(text))
        for text in (code, f"{place}, {label.text}")
    )


def _diagram(finding: Finding) -> Iterator[str]:
    yield "flowchart TD"
    yield f'    rows(["the rows"]) --> s0["{_node(finding.primary)}"]'
    for number, label in enumerate(finding.trace, 1):
        yield f'    s{number - 1} --> s{number}["{_node(label)}"]'
    yield "    style s0 stroke:#d1242f,stroke-width:3px"
