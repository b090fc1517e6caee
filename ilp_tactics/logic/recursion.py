"""A generator trampoline, for input that nests deeper than Python's stack allows."""

from collections.abc import Generator
from typing import Any

from ilp_tactics.limits import check_time

type Recursion[Value] = Generator[Any, Any, Value]
"""A generator that makes each recursive call as `result = yield call(...)`."""


def run_recursion[Value](call: Recursion[Value]) -> Value:
    stack: list[Recursion[Any]] = [call]
    result: Any = None
    calls = 0
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as returned:
            stack.pop()
            result = returned.value
            calls += 1
            if not calls % 1024:
                check_time()
    return result  # type: ignore[no-any-return]
