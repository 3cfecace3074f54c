"""The rules. Each is a module whose docstring is its documentation and whose `check` is its query.

A module is imported only when it is needed, so that listing and selecting rules stays quick.
"""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from leaklint.findings import Severity
from leaklint.rules.needs import DIVISION, HELD_OUT, Needs


class Rule(NamedTuple):
    code: str
    name: str
    severity: Severity
    needs: Needs
    on_by_default: bool = True
    family: str = ""
    """A statement gets one finding from all the rules of a family."""

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.name.replace('-', '_')}")

    @property
    def summary(self) -> str:
        return str(self.module.__doc__).partition("\n")[0]

    @property
    def documentation(self) -> str:
        """The rule's page, as Markdown."""
        level = self.severity + ("" if self.on_by_default else ", off by default")
        text = f"{self.module.__doc__}{getattr(self.module, 'APPENDIX', '')}"
        return f"# {self.code}: {self.name}\n\nLevel: {level}.\n\n{text.strip()}\n"


RULES = {
    rule.code: rule
    for rule in (
        Rule("LK001", "unreadable-file", "error", ()),
        Rule("LK002", "unreadable-cell", "warning", ()),
        Rule("LK003", "partly-checked", "warning", ()),
        Rule("LK101", "oversampling-before-split", "error", HELD_OUT, family="oversampling"),
        Rule("LK102", "oversampling-before-folds", "error", HELD_OUT, family="oversampling"),
        Rule("LK103", "undersampling-before-split", "error", HELD_OUT),
        Rule("LK104", "resampled-held-out-part", "error", HELD_OUT),
        Rule("LK105", "deduplication-before-split", "note", HELD_OUT),
        Rule("LK106", "learned-filter-before-split", "warning", HELD_OUT),
        Rule("LK107", "row-change-before-split", "note", HELD_OUT, on_by_default=False),
        Rule("LK108", "trained-on-held-out-rows", "error", DIVISION),
        Rule("LK201", "sampler-in-sklearn-pipeline", "error", (("samplers", "pipelines"),)),
        Rule("LK202", "default-neighbours-in-small-folds", "note", (("samplers", "divides"),)),
        Rule("LK301", "transformer-before-split", "warning", HELD_OUT, family="learning"),
        Rule("LK302", "supervised-step-before-split", "error", HELD_OUT, family="learning"),
        Rule("LK303", "statistic-before-split", "warning", HELD_OUT, family="learning"),
        Rule("LK304", "refit-on-held-out-part", "warning", HELD_OUT, family="learning"),
        Rule("LK305", "transformer-before-inner-folds", "note", HELD_OUT, family="learning"),
        Rule("LK401", "groups-ignored-or-missing", "error", DIVISION),
        Rule("LK402", "choice-on-held-out-part", "note", HELD_OUT),
        Rule("LK403", "accuracy-alone", "note", HELD_OUT),
        Rule("LK404", "unstratified-split", "note", DIVISION),
        Rule("LK405", "pooled-leave-one-out", "note", DIVISION),
    )
}
