"""What one module says: a digest of its syntax, and the modules and data files that it names."""

import ast
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TypeGuard

import xxhash
from msgspec import Struct

LEXICON = "turnmill.language.lexicon"
ANY = "*"
"""Where a name cannot be read from the source, every file may be meant."""

# How each loader of `language/lexicon.py` turns its argument into the name of a file.
LOADERS = {"data_file": "{}", "table": "{}.yaml", "word_lists": "language/*/{}.yaml"}
# Whatever imports one of these can reach any file of the package.
UNBOUNDED = ("importlib.resources", "pkgutil", f"{LEXICON}.ROOT")


class References(Struct, frozen=True):
    digest: str
    """Comments, docstrings and layout do not change it."""
    modules: list[str]
    """Names that may be modules. They may hold wildcards."""
    data: list[str]
    """Patterns of paths in the package."""
    beside: list[str]
    """Modules whose `__file__` is used, so that any data file beside them may be read."""


def references(module: str, source: bytes) -> References:
    tokens: list[str] = []
    nodes = list(_flatten(ast.parse(source), tokens))
    imports = [each for node in nodes for each in _imports(node)]
    names = dict(imports) | {"__file__": f"{module}.__file__"}
    modules = {target for _, target in imports} | {t.rpartition(".")[0] for _, t in imports}
    data = {ANY for _, target in imports if target.startswith(UNBOUNDED)}
    beside = set()
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    arguments: dict[ast.AST, list[ast.expr]] = {call.func: call.args for call in calls}
    turned = {getattr(node.value, "func", None) for node in nodes if _is_to_a_neighbour(node)}
    # A local variable may well be called `table`, so such a name counts only where it is called.
    local = {name for node in nodes if (name := _bound(node))}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in local and node not in arguments:
            continue
        home, _, name = _dotted(node, names).rpartition(".")
        if home == LEXICON and name in LOADERS:
            path = _data_path(LOADERS[name], arguments.get(node, []))
            data.add(f"{path.rpartition('/')[0]}/*" if node in turned else path)
        elif (home, name) == ("importlib", "import_module"):
            modules.add(_pattern(arguments.get(node, [])) or "turnmill.*")
        elif name == "__file__":
            beside.add(home)
        elif _leaves_its_folder(node):
            data.add(ANY)
    if module == LEXICON:
        data, beside = set(), set()
    ours = sorted(each for each in modules if each.startswith("turnmill."))
    digest = xxhash.xxh3_64_hexdigest("\0".join(tokens).encode(errors="backslashreplace"))
    return References(digest, ours, sorted(data), sorted(beside))


def _flatten(tree: ast.AST, tokens: list[str]) -> Iterator[ast.AST]:
    """The nodes that can run. Unlike `ast.dump`, the tokens suit any version of Python."""
    waiting: list[object] = [tree]
    while waiting:
        node = waiting.pop()
        if not isinstance(node, ast.AST):
            tokens.append(repr(node))
            continue
        yield node
        tokens.append(type(node).__name__)
        for field in node._fields:
            value = getattr(node, field, None)
            if isinstance(value, list):
                if value := [kept for each in value for kept in _runnable(each)]:
                    tokens.append(f"{field}:{len(value)}")
                    waiting += value
            elif value is not None:
                tokens.append(field)
                waiting.append(value)


def _runnable(node: object) -> list[object]:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return []
    if isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING":
        return [*node.orelse]
    return [node]


def _imports(node: ast.AST) -> Iterator[tuple[str, str]]:
    """The names that an import binds, each with the dotted name that it stands for."""
    if isinstance(node, ast.ImportFrom):
        for each in node.names:
            yield each.asname or each.name, f"{node.module}.{each.name}"
    elif isinstance(node, ast.Import):
        for each in node.names:
            yield each.asname or each.name, each.name


def _bound(node: ast.AST) -> str:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return node.id
    return node.arg if isinstance(node, ast.arg) else ""


def _dotted(node: ast.AST, names: dict[str, str]) -> str:
    """The imported thing that an expression such as `lexicon.table` stands for, if any."""
    if isinstance(node, ast.Name):
        return names.get(node.id, "")
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name | ast.Attribute):
        inner = _dotted(node.value, names)
        return f"{inner}.{node.attr}" if inner else names.get(_written(node), "")
    return ""


def _written(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_written(node.value)}.{node.attr}"
    return getattr(node, "id", "")


def _is_to_a_neighbour(node: ast.AST) -> TypeGuard[ast.Attribute]:
    """As in `data_file("a/b").with_suffix(".bin")`."""
    return isinstance(node, ast.Attribute) and node.attr.startswith(("parent", "with_"))


def _leaves_its_folder(node: ast.AST) -> bool:
    """`Path(__file__).parents[1]` and `Path(__file__).parent.parent`."""
    if not isinstance(node, ast.Attribute):
        return False
    steps = [node.attr, getattr(node.value, "attr", "")]
    climbs = steps[0] == "parents" or steps == ["parent", "parent"]
    return climbs and "__file__" in ast.unparse(node)


def _pattern(arguments: list[ast.expr]) -> str:
    """The first argument as far as it is written out: `f"a/{b}"` gives `a/*`."""
    parts = getattr(arguments[0], "values", arguments[:1]) if arguments else []
    if not arguments or not isinstance(arguments[0], ast.Constant | ast.JoinedStr):
        return ""
    return "".join(str(each.value) if isinstance(each, ast.Constant) else "*" for each in parts)


def _data_path(form: str, arguments: list[ast.expr]) -> str:
    name = PurePosixPath(form.format(_pattern(arguments) or "*"))
    # With no folder written out, a wildcard may stand for the folder too.
    if not name.parent.name and "*" in name.name:
        return f"*/data/*{name.suffix}"
    return str(name.parent / "data" / name.name)
