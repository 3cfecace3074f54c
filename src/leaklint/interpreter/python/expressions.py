"""Evaluate expressions."""

from collections.abc import Callable, Sequence
from typing import Any

import libcst as cst

from leaklint.catalog.frameworks import PROVIDED
from leaklint.graph.files import HOLE
from leaklint.graph.site import Fact
from leaklint.interpreter.python import containers, imports, iteration
from leaklint.interpreter.state import rankings, texts
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, as_data
from leaklint.interpreter.state.heap import MAX_ITEMS
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    FALSE,
    NONE,
    TRUE,
    Axes,
    Const,
    Data,
    Dict,
    Function,
    Item,
    Mask,
    Scalar,
    Scope,
    Seq,
    Shape,
    Slice,
    Value,
)
from leaklint.interpreter.tables import operators

_KEYWORDS = {"None": NONE, "True": TRUE, "False": FALSE}
_SIGNS: dict[type, str] = {
    cst.Add: "+", cst.AddAssign: "+", cst.Subtract: "-", cst.SubtractAssign: "-",
    cst.Multiply: "*", cst.MultiplyAssign: "*", cst.Divide: "/", cst.DivideAssign: "/",
    cst.FloorDivide: "//", cst.FloorDivideAssign: "//", cst.Modulo: "%", cst.ModuloAssign: "%",
    cst.BitAnd: "&", cst.BitAndAssign: "&", cst.BitOr: "|", cst.BitOrAssign: "|",
    cst.Equal: "==", cst.NotEqual: "!=", cst.LessThan: "<", cst.LessThanEqual: "<=",
    cst.GreaterThan: ">", cst.GreaterThanEqual: ">=", cst.Is: "is", cst.IsNot: "is not",
    cst.In: "in", cst.NotIn: "not in", cst.RightShift: ">>", cst.LeftShift: "<<",
    cst.MatrixMultiply: "@",
}  # fmt: skip


def sign_of(operator: cst.CSTNode) -> str:
    return _SIGNS.get(type(operator), "**")


def evaluate(m: Machine, node: cst.BaseExpression) -> Value:
    return _EVALUATORS.get(type(node), _other)(m, node)


def _other(m: Machine, node: cst.BaseExpression) -> Value:
    return Scalar()


def _name(m: Machine, node: cst.Name) -> Value:
    name = node.value
    value = m.lookup(name) or _KEYWORDS.get(name) or _provided(m, name) or imports.unbound(m, name)
    if type(value) is Data:
        value.name = name
        if not m.frame.returning:
            m.mark_read(value.rows)
    return value


def _provided(m: Machine, name: str) -> Value | None:
    value = m.call(imports.library(m, PROVIDED[name]), Call([])) if name in PROVIDED else NONE
    return None if value is NONE else value


def _number(m: Machine, node: cst.Integer | cst.Float) -> Value:
    if len(node.value) > 30:
        return Scalar(m.token("number", node.value))
    try:
        return Const(int(node.value) if type(node) is cst.Integer else float(node.value))
    except ValueError:
        return Scalar(m.token("number", node.value))


def _string(m: Machine, node: cst.SimpleString) -> Value:
    text = node.value
    return Const(text[1:-1] if text[0] in "'\"" and text[1] != text[0] else node.raw_value)


def _formatted(m: Machine, node: cst.FormattedString) -> Value:
    values, text = list[Value](), ""
    for part in node.parts:
        if isinstance(part, cst.FormattedStringText):
            values.append(Const(part.value))
            text += part.value
        elif isinstance(part, cst.FormattedStringExpression):
            values.append(evaluate(m, part.expression))
            text += texts.spelling(values[-1]) + "".join(map(_format_of, part.format_spec or ()))
    return texts.made(m, text, "format", values)


def _format_of(part: cst.BaseFormattedStringContent) -> str:
    """A format is kept as it is written, so `{n:02}` never passes for `{n}`."""
    return f":{part.value}" if isinstance(part, cst.FormattedStringText) else HOLE


def _concatenated(m: Machine, node: cst.ConcatenatedString) -> Value:
    return operators.binary(m, "+", evaluate(m, node.left), evaluate(m, node.right))


def _attribute(m: Machine, node: cst.Attribute) -> Value:
    value = evaluate(m, node.value)
    m.frame.node = node
    return m.attribute(value, node.attr.value)


def subscript_key(m: Machine, node: cst.Subscript) -> Value:
    keys: list[Value] = []
    for element in node.slice:
        part = element.slice
        if type(part) is cst.Index:
            keys.append(evaluate(m, part.value))
        elif isinstance(part, cst.Slice):
            bounds = (part.lower, part.upper, part.step)
            keys.append(Slice(*[evaluate(m, bound) if bound else None for bound in bounds]))
    return keys[0] if len(keys) == 1 else Axes(keys)


def _subscript(m: Machine, node: cst.Subscript) -> Value:
    value, key = evaluate(m, node.value), subscript_key(m, node)
    m.frame.node = node
    return m.item(value, key)


def _call(m: Machine, node: cst.Call) -> Value:
    returning, m.frame.returning = m.frame.returning, False
    function = node.func
    if type(function) is cst.Attribute:
        receiver = evaluate(m, function.value)
        call = _arguments(m, node.args)
        m.frame.node = node
        result = m.call_method(receiver, function.attr.value, call)
    else:
        callee = evaluate(m, function)
        call = _arguments(m, node.args)
        m.frame.node = node
        result = m.call(callee, call)
    m.frame.returning = returning
    return result


def _arguments(m: Machine, arguments: Sequence[cst.Arg]) -> Call:
    call = Call([], {})
    for argument in arguments:
        node = argument.value
        value = _EVALUATORS.get(type(node), _other)(m, node)  # `evaluate`, on the hottest path
        if argument.keyword:
            call.kwargs[argument.keyword.value] = value
        elif not argument.star:
            call.args.append(value)
        elif argument.star == "*":
            call.open |= not isinstance(value, Seq) or value.open
            call.args += value.values if isinstance(value, Seq) else all_data(m, [value])
        elif isinstance(value, Dict):
            call.kwargs |= value.named()
            call.open |= value.open
        else:
            call.open = True
            if isinstance(value, Data) and value.influences:
                call.kwargs["**"] = value
    return call


def _sequence(m: Machine, node: cst.List | cst.Tuple | cst.Set) -> Value:
    items: list[Item] = []
    is_open = len(node.elements) > MAX_ITEMS
    for element in node.elements[:MAX_ITEMS]:
        value = evaluate(m, element.value)
        if type(element) is not cst.StarredElement:
            items.append(Item(value))
        elif isinstance(value, Seq):
            items += value.items
            is_open |= value.open
        else:
            items.append(Item(iteration.stream(m, value).turn()))
            is_open = True
    seq = Seq(tuple(items[:MAX_ITEMS]), is_open)
    seq.depth = len(m.frame.loops)
    return seq


def _dict(m: Machine, node: cst.Dict) -> Value:
    table = Dict({}, len(node.elements) > MAX_ITEMS)
    for element in node.elements[:MAX_ITEMS]:
        if isinstance(element, cst.DictElement):
            key = evaluate(m, element.key)
            table.entries[key.key] = (key, evaluate(m, element.value))
            table.open |= type(key) is not Const
        else:
            more = evaluate(m, element.value)
            table.entries |= more.entries if isinstance(more, Dict) else {}
            table.open |= not isinstance(more, Dict) or more.open
    m.frame.node = node
    table.site = m.site()
    return table


def _binary(m: Machine, node: cst.BinaryOperation) -> Value:
    left, right = evaluate(m, node.left), evaluate(m, node.right)
    m.frame.node = node
    return operators.binary(m, sign_of(node.operator), left, right)


def _unary(m: Machine, node: cst.UnaryOperation) -> Value:
    value = evaluate(m, node.expression)
    if isinstance(node.operator, cst.Not | cst.BitInvert) or (
        isinstance(value, Data) and value.mask
    ):
        return operators.negate(m, value)
    m.frame.node = node
    return (
        operators.binary(m, "*", Const(-1), value)
        if isinstance(node.operator, cst.Minus)
        else value
    )


def _comparison(m: Machine, node: cst.Comparison) -> Value:
    left, result = evaluate(m, node.left), None
    for target in node.comparisons:
        right = evaluate(m, target.comparator)
        m.frame.node = node
        outcome = operators.compare(m, sign_of(target.operator), left, right)
        result = outcome if result is None else _connect(m, "&", result, outcome)
        left = right
    return result or Scalar()


def _boolean(m: Machine, node: cst.BooleanOperation) -> Value:
    left, is_and = evaluate(m, node.left), isinstance(node.operator, cst.And)
    known = operators.truth(left)
    if isinstance(known, bool):
        return evaluate(m, node.right) if known == is_and else left
    right = evaluate(m, node.right)
    m.frame.node = node
    return _connect(m, "&" if is_and else "|", left, right)


def _connect(m: Machine, sign: str, left: Value, right: Value) -> Value:
    if isinstance(right, Const) and isinstance(right.value, bool):
        return left if right.value == (sign == "&") else right
    if all(isinstance(side, Data) and side.mask for side in (left, right)):
        return operators.binary(m, sign, left, right)
    tests = [side for side in (left, right) if isinstance(side, Data) and side.mask]
    if tests and rankings.is_ranking(tests[0]):  # `if p < 0.05 and name != "id":`
        test = tests[0].derived()
        test.mask = Mask(Fact(m.token(sign, left.key, right.key)))
        return test
    if sign == "|" and not isinstance(right, Scalar) and not getattr(right, "mask", None):
        return m.heap.join([operators.without_none(left), right])
    return Scalar(m.token(sign, left.key, right.key))


def _conditional(m: Machine, node: cst.IfExp) -> Value:
    known = decide(m, evaluate(m, node.test))
    if isinstance(known, bool):
        return evaluate(m, node.body if known else node.orelse)
    guard, values = m.frame.guard, []
    facts = [(known,), (known.negated(),)]
    for branch, fact in zip((node.body, node.orelse), facts, strict=True):
        m.frame.guard = guard + fact
        values.append(evaluate(m, branch))
    m.frame.guard = guard
    return m.heap.join(values, facts)


def decide(m: Machine, test: Value) -> bool | Fact:
    """The test's truth, given the branches that were taken on the way here."""
    known = operators.truth(test)
    if isinstance(known, Fact):
        for fact in m.frame.guard[-MAX_ITEMS:]:
            if fact.subject == known.subject:
                if fact == known or fact.contradicts(known.negated()):
                    return True
                if fact.contradicts(known):
                    return False
    return known


def define(m: Machine, name: str, node: cst.FunctionDef | cst.Lambda) -> Function:
    params = node.params
    defaults = {
        param.name.value: evaluate(m, param.default)
        for param in (*params.posonly_params, *params.params, *params.kwonly_params)
        if param.default
    }
    return Function(name, node, m.frame.statement, m.frame.scope, defaults)


def _lambda(m: Machine, node: cst.Lambda) -> Value:
    return define(m, "lambda", node)


def _comprehension(
    m: Machine, node: cst.ListComp | cst.SetComp | cst.GeneratorExp | cst.DictComp
) -> Value:
    results = Seq.of()
    results.depth = len(m.frame.loops)

    def loop(clause: cst.CompFor, iterable: Value) -> None:
        for element in iteration.turns(m, iterable):
            m.assign(clause.target, element)
            tests = [evaluate(m, condition.test) for condition in clause.ifs]
            truths = [operators.truth(test) for test in tests]
            if any(truth is False for truth in truths):
                continue
            results.open |= any(truth is not True for truth in truths)
            m.frame.tests += tuple(test for test in tests if isinstance(test, Data))
            if clause.inner_for_in:
                loop(clause.inner_for_in, evaluate(m, clause.inner_for_in.iter))
            elif isinstance(node, cst.DictComp):
                pair = Seq.of(evaluate(m, node.key), evaluate(m, node.value))
                containers.add(m, results, [pair])
            else:
                value = evaluate(m, node.elt)
                m.frame.node = node
                containers.add(m, results, [value])

    outer, source = m.frame.scope, evaluate(m, node.for_in.iter)
    m.frame.scope, m.frame.node = Scope(outer, outer.path), node
    loop(node.for_in, source)
    m.frame.scope = outer
    if isinstance(source, Data) and source.shape is Shape.ROW:  # such as the words of one text
        return (as_data(m, results) or source).derived(source.rows, Shape.ROW)
    if not isinstance(node, cst.DictComp):
        return results
    table = containers.dict_of(Call([results]))
    table.open = results.open or not all(isinstance(k, Const) for k, _ in table.entries.values())
    return table


def _named(m: Machine, node: cst.NamedExpr) -> Value:
    value = evaluate(m, node.value)
    m.assign(node.target, value)
    return value


def _await(m: Machine, node: cst.Await) -> Value:
    return evaluate(m, node.expression)


def _yield(m: Machine, node: cst.Yield) -> Value:
    if m.frame.calls and node.value:
        yields = m.frame.calls[-1].yields
        if isinstance(node.value, cst.From):
            source = iteration.stream(m, evaluate(m, node.value.item))
            values = [source.turn(), source.turn()]
        else:
            values = [evaluate(m, node.value)]
        m.frame.node = node
        yields.items = (*yields.items, *(Item(value, m.site()) for value in values))[-MAX_ITEMS:]
    return Scalar()


_EVALUATORS: dict[type, Callable[[Machine, Any], Value]] = {
    cst.Name: _name,
    cst.Integer: _number,
    cst.Float: _number,
    cst.SimpleString: _string,
    cst.FormattedString: _formatted,
    cst.ConcatenatedString: _concatenated,
    cst.Ellipsis: lambda m, node: Const(...),
    cst.Attribute: _attribute,
    cst.Subscript: _subscript,
    cst.Call: _call,
    cst.List: _sequence,
    cst.Tuple: _sequence,
    cst.Set: _sequence,
    cst.Dict: _dict,
    cst.BinaryOperation: _binary,
    cst.UnaryOperation: _unary,
    cst.Comparison: _comparison,
    cst.BooleanOperation: _boolean,
    cst.IfExp: _conditional,
    cst.Lambda: _lambda,
    cst.ListComp: _comprehension,
    cst.SetComp: _comprehension,
    cst.GeneratorExp: _comprehension,
    cst.DictComp: _comprehension,
    cst.NamedExpr: _named,
    cst.Await: _await,
    cst.Yield: _yield,
}
