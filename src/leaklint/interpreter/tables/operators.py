"""Arithmetic, comparisons and truth."""

import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from leaklint.graph.columns import has_unnamed
from leaklint.graph.influences import Influences, in_order
from leaklint.graph.rows import Learning, Op
from leaklint.graph.site import Fact
from leaklint.interpreter.estimators import choosing, linear, scoring
from leaklint.interpreter.rows.sampling import augmented
from leaklint.interpreter.rows.selection import drop_rows
from leaklint.interpreter.rows.stacking import stack_values
from leaklint.interpreter.state import rankings, texts
from leaklint.interpreter.state.adapted import Adapted
from leaklint.interpreter.state.data import all_data, as_data, combined, influences_of, merged
from leaklint.interpreter.state.heap import MAX_ITEMS
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Class,
    Const,
    Data,
    Dict,
    Either,
    Estimator,
    Expression,
    Function,
    Instance,
    Mask,
    Scalar,
    Seq,
    Shape,
    Value,
    constant,
    options,
)

_ARITHMETIC: dict[str, Callable[[Any, Any], object]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "is": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    "in": lambda item, text: item in text,
}
_NEGATIONS = {"!=": "==", "is not": "is", ">=": "<", ">": "<=", "not in": "in"}
_MAX_CONSTANT = 10**6
_OBJECTS = (Estimator, Function, Class, Instance)


def resolved(m: Machine, value: Value, table: Data) -> Value:
    """The value, or what a column expression gives on this table."""
    if not isinstance(value, Expression):
        return value
    return value.on(table) if m.spend() else Scalar()


def binary(m: Machine, sign: str, left: Value, right: Value) -> Value:
    if isinstance(left, Adapted):
        return left.operate(m, sign, right, True)
    if isinstance(right, Adapted):
        return right.operate(m, sign, left, False)
    arguments = right.values if sign == "%" and isinstance(right, Seq) else [right]
    text = texts.operate(sign, left, right, arguments)
    if text is None:
        return _binary(m, sign, left, right)
    if not any(isinstance(side, Data | Expression) for side in (left, right)):
        return texts.made(m, text, sign, [left, *arguments])
    result = _binary(m, sign, left, right)  # such as a folder's name before a column of names
    if isinstance(result, Data | Scalar):
        result.text = text[: texts.MAX_LENGTH]
    return result


def _binary(m: Machine, sign: str, left: Value, right: Value) -> Value:
    if isinstance(left, Const) and isinstance(right, Const):
        return _fold(sign, left.value, right.value) or Scalar(m.token(sign, left.key, right.key))
    if isinstance(left, Expression) or isinstance(right, Expression):
        return Expression(lambda t: binary(m, sign, resolved(m, left, t), resolved(m, right, t)))
    if isinstance(left, Seq) and not isinstance(right, Data):
        return _on_list(sign, left, right)
    if isinstance(left, Seq) and sign == "*" and getattr(right, "shape", None) is Shape.SUMMARY:
        return _on_list(sign, left, right)  # `[rare] * times`
    if isinstance(right, Seq) and sign == "*" and isinstance(left, Const | Scalar):
        return _on_list(sign, right, left)
    parts = all_data(m, [side for side in (left, right) if not isinstance(side, Scalar)])
    if not parts or (sign == "%" and isinstance(left, Const)):
        return _on_scalars(m, sign, left, right)
    if len(parts) == 2:
        if sign == "@":
            return linear.product(m, *parts)
        if sign == "+" and any(map(rankings.is_ranking, parts)) and isinstance(left, Seq):
            return _on_list(sign, left, Seq.of(right, is_open=True))
        if sign == "+" and (_is_list(left) or _is_list(right)):
            joined = stack_values(m, "+", Seq.of(*parts), by_rows=True)
            joined.is_list = True
            return joined
        if sign in "&|" and (parts[0].mask or parts[1].mask):
            return _on_masks(m, sign, *parts)
        if sign == "-" and parts[0].shape is parts[1].shape is Shape.INDEX:
            return drop_rows(m, *parts)
    result = combined(m, parts)
    assert result
    if sign == "+" and result.shape is Shape.ROW and any(part.rows.is_noise for part in parts):
        return augmented(m, "adding noise", result)
    if sign == "-" and len(parts) == 2:
        result.influences |= scoring.by_hand(m, parts[0], parts[1], is_accuracy=False)
    if result.shape is Shape.SUMMARY or not result.rows.loaded:
        result.identity = m.token(sign, left.key, right.key)
    return result


def _is_list(value: Value) -> bool:
    return value.is_list if isinstance(value, Data) else isinstance(value, Seq) and value.open


def _fold(sign: str, left: Any, right: Any) -> Const | None:
    numbers = isinstance(left, int | float) and isinstance(right, int | float)
    if numbers and sign in _ARITHMETIC and right and max(abs(left), abs(right)) < _MAX_CONSTANT:
        return Const(_ARITHMETIC[sign](left, right))
    return None


def _on_list(sign: str, left: Seq, right: Value) -> Value:
    if sign == "*":
        return Seq((left.items * 2)[:MAX_ITEMS], is_open=True)
    if sign in ("+", "|") and isinstance(right, Seq):
        items = left.items + right.items
        return Seq(items[:MAX_ITEMS], left.open or right.open or len(items) > MAX_ITEMS)
    if sign == "+":
        return Seq.of(*left.values, Scalar(), is_open=True)
    return Seq(left.items, is_open=True)


def _on_scalars(m: Machine, sign: str, left: Value, right: Value) -> Scalar:
    result = Scalar(m.token(sign, left.key, right.key))
    for side, other in ((right, left), (left, right)):
        if isinstance(side, Scalar):
            result.counts |= side.counts and not isinstance(getattr(other, "value", 0), str)
            result.is_element |= side.is_element or (side.counts and not result.counts)
            if side.length_of:
                factor = getattr(other, "value", None)
                result.length_of, result.share = side.length_of, None
                if side.share and isinstance(factor, int | float) and factor and sign in "*//":
                    result.share = side.share * factor if sign == "*" else side.share / factor
    return result


def _on_masks(m: Machine, sign: str, left: Data, right: Data) -> Data:
    result = combined(m, [left, right])
    assert result
    masks = [data.mask for data in (left, right) if data.mask]
    # A class, or else a random share of the other rows.
    thins = sign == "|" and {(mask.op, mask.by_value) for mask in masks} == {
        (Op.SELECT, True),
        (Op.DRAW, False),
    }
    narrows_part = any(mask.through and mask.through.is_divided for mask in masks)
    result.mask = Mask(
        Fact(m.token(sign, left.key, right.key)),
        op=Op.UNKNOWN if narrows_part else Op.DRAW if thins else Op.SELECT,
        by_value=(any if sign == "&" or thins else all)(mask.by_value for mask in masks),
        learned=merged(masks[0].learned, masks[-1].learned),
    )
    return result


def negate(m: Machine, value: Value) -> Value:
    """`not value`, and `~value` of a mask."""
    if isinstance(value, Expression):
        return Expression(lambda table: negate(m, value.on(table)))
    known = truth(value)
    if isinstance(known, bool):
        return Const(not known)
    if isinstance(value, Data):
        result = value.derived()
        flags = tuple(
            influence for influence in influences_of(value, Learning) if influence.detector
        )
        mask = value.mask or Mask(
            Fact(value.columns.names) if value.rows.loaded else known, learned=flags
        )
        result.mask = mask._replace(fact=mask.fact.negated())
        return result
    return condition(m, known.negated())


def condition(m: Machine, fact: Fact) -> Scalar:
    scalar = Scalar(m.token(fact))
    scalar.fact = fact
    return scalar


def truth(value: Value) -> bool | Fact:
    """Whether the value is true, or else the fact on which that depends."""
    if isinstance(value, Const):
        return bool(value.value)
    if isinstance(value, Scalar) and value.fact:
        return value.fact
    if isinstance(value, Data) and value.mask:
        return value.mask.fact
    if isinstance(value, Seq) and not value.open:
        return bool(value.items)
    if isinstance(value, Dict) and not value.open:
        return bool(value.entries)
    if isinstance(value, _OBJECTS):
        return True
    return Fact(value.key)


def compare(m: Machine, sign: str, left: Value, right: Value) -> Value:
    if sign in _NEGATIONS:
        return negate(m, compare(m, _NEGATIONS[sign], left, right))
    if isinstance(left, Expression) or isinstance(right, Expression):
        return Expression(lambda t: compare(m, sign, resolved(m, left, t), resolved(m, right, t)))
    known = _known(sign, left, right)
    if known is not None:
        return Const(known)
    if sign == "in" and not getattr(left, "is_rows", False):
        if ranking := rankings.among(m, [right]):  # `name in dropped`
            return ranking
    if sign in ("<", "<="):
        left, right = without_none(left), without_none(right)
    if sign == "is" or not (isinstance(left, Data) or isinstance(right, Data)):
        if right is NONE:
            return condition(m, Fact(left.key, None, False))
        is_equality = sign in ("==", "is")
        return condition(
            m,
            Fact(left.key, right.key) if is_equality else Fact(m.token(sign, left.key, right.key)),
        )
    if sign == "in":
        texts.note_test(right, left)
        return (
            member(m, left, right)
            if isinstance(left, Data) and left.shape is not Shape.SUMMARY
            else Scalar()
        )
    if not isinstance(left, Data):
        flipped = {"<": ">", "<=": ">=", "==": "=="}[sign]
        return compare(m, flipped, right, left)
    if left.mask and sign == "==" and isinstance(right, Const) and right.value in (0, 1):
        if left.mask.op is not Op.DRAW:
            return left if right.value else negate(m, left)
    return _on_data(m, sign, left, right)


def _known(sign: str, left: Value, right: Value) -> bool | None:
    if isinstance(left, Const) and isinstance(right, Const):
        try:
            return _COMPARISONS[sign](left.value, right.value)
        except TypeError:
            return None
    if sign == "in" and isinstance(left, Const) and isinstance(right, Seq | Dict):
        among = right.values if isinstance(right, Seq) else [k for k, _ in right.entries.values()]
        if not right.open and all(isinstance(value, Const) for value in among):
            return any(value.key == left.key for value in among)
    if sign in ("is", "==") and isinstance(right, Const) and not isinstance(left, Either):
        is_table = isinstance(left, Data) and left.rows.loaded and left.shape is Shape.TABLE
        if (
            right is NONE
            and sign == "is"
            and isinstance(left, Data)
            and left.shape is Shape.SUMMARY
        ):
            return False
        if isinstance(left, _OBJECTS) or (
            sign == "is" and (is_table or isinstance(left, Seq | Dict))
        ):
            return (
                False
                if not isinstance(left, Data) or not left.rows.parents or right is NONE
                else None
            )
    return None


def _on_data(m: Machine, sign: str, left: Data, right: Value) -> Data:
    other = as_data(m, right) if not isinstance(right, Scalar) else None
    stored = left.influences | other.influences if other else left.influences
    result = combined(m, [left, other] if other else [left])
    assert result
    result.influences = _as_flags(result.influences, stored)
    learned = () if isinstance(constant(right), str) else _limits(result, stored, sign == "==")
    subject = (
        left.columns.names if left.rows.loaded and left.shape is not Shape.SUMMARY else left.key
    )
    if left.mask and left.mask.op is Op.DRAW:
        result.mask = left.mask._replace(fact=Fact(m.token(left.mask.fact, right.key)))
    elif sign == "==":
        by_value = (
            other is None or other.shape in (Shape.ROW, Shape.SUMMARY) or not other.rows.loaded
        )
        result.mask = Mask(
            Fact(m.token(subject) if left.mask and subject is left.key else subject, right.key),
            by_value=by_value,
            learned=learned,
        )
        if other:
            result.influences |= scoring.by_hand(m, left, other, is_accuracy=True)
    else:
        is_flag = isinstance(right, Const) and right.value in (0, 0.5, 1)
        result.mask = Mask(
            Fact(m.token(sign, subject, right.key)), by_value=is_flag, learned=learned
        )
    in_turns = (
        other.shape is Shape.ROW
        if other
        else isinstance(right, Scalar) and (right.counts or right.is_element)
    )
    if other and sign not in ("==", "in"):
        result.influences |= choosing.compared(m, left, other)
    result.mask = result.mask._replace(varies=in_turns or (bool(m.frame.loops) and sign == "=="))
    return result


def _as_flags(influences: Influences, stored: Influences) -> Influences:
    """The statistics that a comparison has just applied now flag rows."""
    applied = [each for each in in_order(influences - stored, Learning) if each.by_hand]
    flags = {(replace(statistic, detector=True), None) for statistic in applied}
    return (influences - {(statistic, None) for statistic in applied}) | flags


def _limits(test: Data, stored: Influences, is_equality: bool) -> tuple[Learning, ...]:
    """The statistics that make a comparison a rule computed from the data."""
    limits = set()
    for influence, column in test.influences:
        if (
            not isinstance(influence, Learning)
            or influence.fills
            or influence.extreme
            or influence.supervised
        ):
            continue
        if (influence, column) not in stored:
            is_limit = not is_equality  # equality with a summary picks one of its keys
        elif column is not None:
            is_limit = column in test.columns.names and (influence.detector or not is_equality)
        else:
            is_whole = has_unnamed(influence.onto, "table") and not influence.computed
            is_limit = influence.detector or (
                not is_equality and (is_whole or bool(influence.onto & test.columns.names))
            )
        if is_limit:
            limits.add(influence)
    return tuple(sorted(limits, key=lambda limit: limit.rank))


def member(m: Machine, data: Data, among: Value | None) -> Data:
    """`data.isin(among)`."""
    other = as_data(m, among)
    if other and (
        other.shape is Shape.SUMMARY
        or (other.summary and not (other.rows.is_divided or other.rows.is_resampled))
    ):
        result = _on_data(m, "in", data, other)
    else:
        result = data.derived(shape=Shape.COLUMN if data.shape is Shape.INDEX else None)
        fact = Fact(m.token("in", data.columns.names, among.key if among else None))
        is_picked = other is not None and other.shape is not Shape.ROW and bool(other.rows.parents)
        through = other.rows if other and is_picked else None
        result.mask = Mask(fact, by_value=through is None, through=through)
    return result


def without_none(value: Value) -> Value:
    """The value on a path where it was just used, so that it cannot be None."""
    if not isinstance(value, Either):
        return value
    rest = tuple(option for option in options(value) if option is not NONE)
    return value if len(rest) == len(value.options) else rest[0] if len(rest) == 1 else Either(rest)
