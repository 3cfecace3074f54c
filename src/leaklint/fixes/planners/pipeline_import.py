"""LK201: build the pipeline with imbalanced-learn's class."""

import re

import libcst as cst

from leaklint.findings import Fix
from leaklint.fixes.editor import Editor, require
from leaklint.graph.graph import Placement
from leaklint.interpreter.estimators import pipelines
from leaklint.interpreter.state.values import Const, Estimator, Instance, Seq, Value, options

_ALIASES = {"Pipeline": "ImbPipeline", "make_pipeline": "make_imb_pipeline"}


def plan(editor: Editor, placement: Placement) -> Fix:
    pipeline, everything = placement.pipeline, editor.flow.graph.pipelines
    require(pipeline.name in _ALIASES)
    code = editor.code(pipeline.site)
    twins = [other for other in everything if other.site.node is code.call]
    require(all(map(_suits_imblearn, twins)))
    # A pipeline that resamples can only be the last step of another.
    require(not any(twin in _inner_steps(other) for other in everything for twin in twins))
    if not _swap_import(editor, code.call.func, pipeline.name):
        local = editor.imported(
            "imblearn.pipeline", pipeline.name, code.line, _ALIASES[pipeline.name]
        )
        editor.replace(code, code.call.func, local)
    could_only_raise = not placement.is_candidate and placement.sampler in _inner_steps(pipeline)
    is_replaced = any(
        use.pipeline is pipeline and use.is_candidate for use in editor.flow.graph.placements
    )
    return editor.fix(
        f"use imbalanced-learn's `{pipeline.name}`", safe=could_only_raise and not is_replaced
    )


def _inner_steps(pipeline: Estimator) -> list[Value]:
    """The steps after which the rows must still be in line with the labels."""
    steps = pipelines.steps(pipeline)
    inner = steps if pipeline.has("parallel") else steps[:-1]
    return [option for step in inner for option in options(step.value)]


def _suits_imblearn(pipeline: Estimator) -> bool:
    """imblearn's rejects a `Pipeline` before its last step, and an unknown step may be one."""
    if not isinstance(pipeline.steps, Seq):
        return False
    items = pipeline.steps.values
    steps = [item.values[-1] if isinstance(item, Seq) and item.items else item for item in items]
    return all(
        isinstance(option, Const | Instance)
        or (
            isinstance(option, Estimator)
            and (option.entry.role != "pipeline" or option.has("parallel"))
        )
        for step in steps[:-1]
        for option in options(step)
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
        for inner in _inner_steps(other)
    ):
        return False
    rest = [other for other in imported[1].replace(",", " ").split() if other != name]
    swapped = f"from imblearn.pipeline import {name}"
    if rest:
        swapped += f"\n{source.indent}from sklearn.pipeline import {', '.join(rest)}"
    editor.replace_line(source, swapped)
    return True
