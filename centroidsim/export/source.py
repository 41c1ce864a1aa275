"""Python source for a value, and for a function of this package with all that it calls."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import Any

from ..errors import CentroidsimError, brief
from ..support.progress import tracked


def literal(value: Any, nested: bool = False) -> str:
    """Source for a value, in ASCII. Users' text is only ever inside a quoted string."""
    if type(value) is dict:
        return (
            "{"
            + ", ".join(f"{literal(k, True)}: {literal(v, True)}" for k, v in value.items())
            + "}"
        )
    if type(value) in (list, tuple):
        items = [literal(item, True) for item in (value if nested else tracked(value, "exporting"))]
        if not nested and value and type(value[0]) in (list, tuple):
            return "(\n" + "".join(f"    {item},\n" for item in items) + ")"
        return "(" + ", ".join(items) + ("," if len(items) == 1 else "") + ")"
    if isinstance(value, float) and abs(value) == inf:
        return f"float('{value}')"
    if not (value is None or type(value) in (str, int, float, bool)):
        raise CentroidsimError(f"cannot export {brief(value)}", "use text or numbers")
    return ascii(value)


def source_of_functions(
    functions: Sequence[Callable[..., Any]],
    constants: dict[str, Any],
    stand_ins: Mapping[str, Callable[..., Any]],
) -> list[str]:
    """The source of these functions and all that they call. Their constants join `constants`.

    `stand_ins` replace functions of the standard library that a board lacks.
    """
    sources, waiting = {}, list(functions)
    while waiting:
        function = waiting.pop(0)
        if function.__name__ in sources:
            continue
        tree = _Unannotate().visit(ast.parse(inspect.getsource(function)))
        # A docstring would take room in a board's heap, where a comment takes none.
        summary = tree.body[0].body.pop(0).value.value.splitlines()[0] if function.__doc__ else ""
        sources[function.__name__] = f"# {summary}\n" * bool(summary) + ast.unparse(tree)
        for name in sorted({node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}):
            value = stand_ins.get(name) or function.__globals__.get(name)
            if inspect.isfunction(value):
                waiting.append(value)
            elif name.isupper():
                constants[name] = value
    return list(sources.values())


class _Unannotate(ast.NodeTransformer):
    """Removes type annotations, which name things that a small board does not have."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        for argument in node.args.args:
            argument.annotation = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        assert node.value is not None
        return ast.copy_location(ast.Assign([node.target], node.value), node)
