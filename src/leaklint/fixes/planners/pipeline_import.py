"""LK201: build the pipeline with imbalanced-learn's class."""

import re

import libcst as cst

from leaklint.findings import Fix
from leaklint.fixes.editor import Editor, require
from leaklint.graph.components import Component
from leaklint.graph.events import Placement

_ALIASES = {"Pipeline": "ImbPipeline", "make_pipeline": "make_imb_pipeline"}


def plan(editor: Editor, placement: Placement) -> Fix:
    pipeline, everything = placement.pipeline, editor.flow.graph.pipelines
    require(pipeline.name in _ALIASES)
    code = editor.code(pipeline.site)
    twins = [other for other in everything if other.site.node is code.call]
    require(all(map(_suits_imblearn, twins)))
    # A pipeline that resamples can only be the last step of another.
    require(not any(twin in other.inner_steps for other in everything for twin in twins))
    if not _swap_import(editor, code.call.func, pipeline.name):
        local = editor.imported(
            "imblearn.pipeline", pipeline.name, code.line, _ALIASES[pipeline.name]
        )
        editor.replace(code, code.call.func, local)
    could_only_raise = not placement.is_candidate and placement.sampler in pipeline.inner_steps
    is_replaced = any(
        use.pipeline is pipeline and use.is_candidate for use in editor.flow.graph.placements
    )
    return editor.fix(
        f"use imbalanced-learn's `{pipeline.name}`", safe=could_only_raise and not is_replaced
    )


def _suits_imblearn(pipeline: Component) -> bool:
    """imblearn's rejects a `Pipeline` before its last step, and an unknown step may be one."""
    return not pipeline.has_unknown_steps and all(
        step.entry.role != "pipeline" or step.has("parallel") for step in pipeline.inner_steps
    )


def _swap_import(editor: Editor, callee: cst.BaseExpression, name: str) -> bool:
    """Change the import itself, if every use of the name is a pipeline that can stand it."""
    if not (isinstance(callee, cst.Name) and callee.value == name):
        return False
    index = editor.index
    source, *uses = index.mentioning(name)
    built = [
        other
        for other in editor.flow.graph.pipelines
        if other.name == name and other.site.path == index.path and not other.has("samplers")
    ]
    calls = {(index.line_of(other.site), other.site.node) for other in built}
    mentions = sum(len(re.findall(rf"\b{name}\b", line.code)) for line in uses)
    imported = re.fullmatch(r"from sklearn\.pipeline import ([\w, ]+)", source.text)
    if not (imported and " as " not in imported[1] and mentions == len(calls)):
        return False
    if not all(map(_suits_imblearn, built)):
        return False
    if any(
        other.has("samplers") and inner in built
        for other in editor.flow.graph.pipelines
        for inner in other.inner_steps
    ):
        return False
    rest = [other for other in imported[1].replace(",", " ").split() if other != name]
    swapped = f"from imblearn.pipeline import {name}"
    if rest:
        swapped += f"\n{source.indent}from sklearn.pipeline import {', '.join(rest)}"
    editor.replace_line(source, swapped)
    return True
