"""The S-expressions of SMT-LIB, each with its position for error messages."""

import re
from collections.abc import Iterator
from itertools import islice

from ilp_tactics.limits import MAX_TERM_DEPTH, check_time

LAYOUT = r"\s*+(?:;.*+\s*+)*+"
_TOKEN = re.compile(rf'{LAYOUT}([()]|[^\s()|";]++|\|[^|]*+\||"(?:[^"]++|"")*+"|.|\Z)')
_SIMPLE_SYMBOL = re.compile(r"[A-Za-z~!@$%^&*_+=<>.?/-][\w~!@$%^&*+=<>.?/-]*+")
_RESERVED_WORDS = {"!", "_", "as", "let", "forall", "exists", "match", "par", "lambda"}


class Atom(str):
    """A token. A quoted symbol keeps its bars only if it needs them."""

    __slots__ = ("position",)
    position: int


class Group:
    """A parenthesized list. `position` and `end` are the token indices of its parentheses."""

    __match_args__ = ("items",)
    __slots__ = ("end", "items", "position")

    def __init__(self, position: int) -> None:
        self.position = self.end = position
        self.items: list[Node] = []


type Node = Atom | Group


class ScriptError(Exception):
    """An error at a node. The reader adds the file and the line."""

    def __init__(self, cause: str, node: Node) -> None:
        super().__init__(cause)
        self.cause, self.position = cause, node.position

    def find_offset(self, text: str) -> int:
        return next(islice(_TOKEN.finditer(text), self.position, None)).start(1)


def iter_commands(text: str) -> Iterator[Node]:
    """Yield the top-level S-expressions of `text`."""
    stack: list[Group] = []
    node: Node
    for position, found in enumerate(_TOKEN.finditer(text)):
        token = found[1]
        if not position & 0xFFF:
            check_time()
        if token == "(":
            stack.append(Group(position))
            if len(stack) > MAX_TERM_DEPTH:
                cause = f"a term nests deeper than the limit of {MAX_TERM_DEPTH}"
                raise ScriptError(cause, stack[-1])
            continue
        if token == ")":
            if not stack:
                raise ScriptError("syntax error: this ')' closes nothing", Group(position))
            node = stack.pop()
            node.end = position
        elif token:
            node = Atom(_unquote_token(token, position) if token[0] in '|"' else token)
            node.position = position
        else:
            break
        if stack:
            stack[-1].items.append(node)
        else:
            yield node
    if stack:
        raise ScriptError("syntax error: a '(' of this command is never closed", stack[0])


def _unquote_token(token: str, position: int) -> str:
    if len(token) == 1:
        raise ScriptError(f"syntax error: this {token} is never closed", Group(position))
    name = token[1:-1]
    is_simple = token[0] == "|" and _SIMPLE_SYMBOL.fullmatch(name) and name not in _RESERVED_WORDS
    return name if is_simple else token


def make_syntax_error(expected: str, node: Node) -> ScriptError:
    found = ascii(node[:40]) if isinstance(node, Atom) else "a list of another form"
    return ScriptError(f"syntax error: expected {expected}, found {found}", node)


def get_symbol(node: Node) -> Atom:
    """Return `node`, which must be a symbol that a script may declare or bind."""
    if not isinstance(node, Atom) or node in _RESERVED_WORDS or node[0] in '0123456789:#"':
        raise make_syntax_error("a symbol", node)
    if "\ufffd" in node:
        raise ScriptError("a symbol contains bytes that are not UTF-8", node)
    if not node.strip("|"):
        raise ScriptError("a symbol is empty", node)
    return node


def get_items(node: Node, expected: str, min_count: int = 0) -> list[Node]:
    """Return the items of `node`, which must be a list. `expected` describes it."""
    if not isinstance(node, Group) or len(node.items) < min_count:
        raise make_syntax_error(expected, node)
    return node.items


def list_bindings(node: Node, expected: str) -> list[tuple[Atom, Node]]:
    """Return the pairs of `((symbol x) ...)`, whose symbols must differ."""
    pairs: dict[str, tuple[Atom, Node]] = {}
    for item in get_items(node, f"a list of {expected}"):
        if not isinstance(item, Group) or len(item.items) != 2:
            raise make_syntax_error(expected, item)
        if (name := get_symbol(item.items[0])) in pairs:
            raise ScriptError(f"{name} is bound twice", name)
        pairs[name] = name, item.items[1]
    return list(pairs.values())


def split_parameters(node: Node) -> tuple[list[Atom], Node]:
    """Return the sort parameters and the body of `(par (a ...) body)`; other nodes have none."""
    match node:
        case Group(["par", Group(parameters), body]):
            return [get_symbol(parameter) for parameter in parameters], body
    return [], node


def iter_nodes(node: Node) -> Iterator[Node]:
    """Yield `node` and every node below it, in preorder."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        if isinstance(node, Group):
            stack += node.items[::-1]


def iter_atoms(node: Node) -> Iterator[Atom]:
    return (item for item in iter_nodes(node) if isinstance(item, Atom))
