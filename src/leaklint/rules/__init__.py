"""The rules. Each is a module whose docstring is its documentation and whose `check` is its query.

A module is imported only when it is needed, so that listing and selecting rules stays quick.
"""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from leaklint.findings import Severity


class Rule(NamedTuple):
    code: str
    name: str
    severity: Severity
    on_by_default: bool = True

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
        Rule("LK001", "unreadable-file", "error"),
        Rule("LK002", "unreadable-cell", "warning"),
        Rule("LK101", "oversampling-before-split", "error"),
        Rule("LK102", "oversampling-before-folds", "error"),
        Rule("LK103", "undersampling-before-split", "error"),
        Rule("LK104", "resampled-held-out-part", "error"),
        Rule("LK105", "deduplication-before-split", "note"),
        Rule("LK106", "learned-filter-before-split", "warning"),
        Rule("LK107", "row-change-before-split", "note", on_by_default=False),
        Rule("LK108", "trained-on-held-out-rows", "error"),
        Rule("LK201", "sampler-in-sklearn-pipeline", "error"),
        Rule("LK202", "default-neighbours-in-small-folds", "note"),
        Rule("LK301", "transformer-before-split", "warning"),
        Rule("LK302", "supervised-step-before-split", "error"),
        Rule("LK303", "statistic-before-split", "warning"),
        Rule("LK304", "refit-on-held-out-part", "warning"),
        Rule("LK305", "transformer-before-inner-folds", "note"),
        Rule("LK401", "groups-ignored-or-missing", "error"),
        Rule("LK402", "choice-on-held-out-part", "note"),
        Rule("LK403", "accuracy-alone", "note"),
        Rule("LK404", "unstratified-split", "note"),
        Rule("LK405", "pooled-leave-one-out", "note"),
    )
}
