"""SARIF 2.1.0, as GitHub code scanning reads it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from leaklint.findings import Finding, Fix, Label
from leaklint.report import Run
from leaklint.report.physical import Locator, description, with_cell
from leaklint.report.text import as_json
from leaklint.rules import RULES, Rule
from leaklint.version import __version__

Json = dict[str, object]


def render(run: Run) -> Iterator[str]:
    locator = Locator(run)
    codes = sorted({finding.code for finding in run.findings})
    driver = {"name": "leaklint", "version": __version__, "rules": [_rule(RULES[c]) for c in codes]}
    results = [_result(finding, codes.index(finding.code), locator) for finding in run.findings]
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [
            {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
        ],
    }
    yield as_json(log)


def _message(text: str) -> Json:
    """In SARIF, square brackets make a link and braces a placeholder."""
    return {"text": re.sub(r"[][\\]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}


def _rule(rule: Rule) -> Json:
    introduction = " ".join(str(rule.module.__doc__).partition("\n## ")[0].split())
    return {
        "id": rule.code,
        "name": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": introduction},
        "help": {"text": rule.documentation, "markdown": rule.documentation},
        "defaultConfiguration": {"level": rule.severity},
    }


def _artifact(path: str) -> Json:
    return {"uri": Path(path).as_uri() if os.path.isabs(path) else quote(os.fsencode(path))}


def _region(*bounds: int) -> Json:
    return dict(zip(("startLine", "startColumn", "endLine", "endColumn"), bounds, strict=True))


def _location(label: Label, locator: Locator) -> Json:
    span = locator.span(label.span)
    location: Json = {
        "physicalLocation": {"artifactLocation": _artifact(span.path), "region": _region(*span[2:])}
    }
    if label.text:
        location["message"] = _message(with_cell(label.text, label.span))
    return location


def _result(finding: Finding, rule: int, locator: Locator) -> Json:
    result: Json = {
        "ruleId": finding.code,
        "ruleIndex": rule,
        "level": finding.severity,
        "message": _message(description(finding)),
        "locations": [_location(finding.primary, locator)],
    }
    if finding.trace:
        stops = [
            {"location": _location(label, locator)} for label in (finding.primary, *finding.trace)
        ]
        result["codeFlows"] = [{"threadFlows": [{"locations": stops}]}]
    if finding.fix:
        result["fixes"] = [_fix(finding, finding.fix, locator)]
    return result


def _fix(finding: Finding, fix: Fix, locator: Locator) -> Json:
    file = locator.file(finding.span.path)
    replacements = [
        {
            "deletedRegion": _region(*file.position(start), *file.position(end)),
            "insertedContent": {"text": content},
        }
        for start, end, content in file.replacements(fix.edits)
    ]
    artifact = _artifact(locator.span(finding.span).path)
    return {
        "description": _message(fix.message),
        "artifactChanges": [{"artifactLocation": artifact, "replacements": replacements}],
        "properties": {"applicability": "safe" if fix.safe else "unsafe"},
    }
