"""The grammar of monomorphic TFF (TF0) without arithmetic: declarations and sorted variables."""

from dataclasses import dataclass

from ilp_tactics.formats.tokens import TokenError
from ilp_tactics.formats.tptp.parser import Annotated, Parser
from ilp_tactics.logic.many_sorted.sorts import PREDICATE, Rank, Sort

INDIVIDUAL: Sort = "$i"
_KIND = "$tType"
_SYNONYMS = {"$i": INDIVIDUAL, "$iType": INDIVIDUAL, "$o": PREDICATE, "$oType": PREDICATE}
_ARITHMETIC = {
    *("$int", "$rat", "$real", "$less", "$lesseq", "$greater", "$greatereq", "$uminus", "$sum"),
    *("$difference", "$product", "$quotient", "$floor", "$ceiling", "$truncate", "$round"),
    *("$is_int", "$is_rat", "$to_int", "$to_rat", "$to_real"),
    *(f"${name}_{mode}" for name in ("quotient", "remainder") for mode in "etf"),
}


@dataclass(frozen=True)
class Declaration:
    """The declaration of a symbol, or of a sort if `rank` is None."""

    name: str
    symbol: str
    rank: Rank | None


def parse_typed_statement(text: str) -> Declaration | tuple[Annotated, dict[int, Sort]]:
    """Parse a `tff` or `tcf` statement. A formula comes with the sorts of its variables."""
    return _TypedParser(text).parse_typed_statement()


class _TypedParser(Parser):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.allows_free_variables = False
        self._variable_sorts: dict[int, Sort] = {}

    def parse_typed_statement(self) -> Declaration | tuple[Annotated, dict[int, Sort]]:
        if self.peek() not in ("tff", "tcf"):
            raise self.make_syntax_error("tff, fof, cnf or include")
        self.index += 1
        self.expect("(")
        is_declaration = self.tokens[self.index + 2 : self.index + 3] == ["type"]
        result = (
            self._parse_declaration()
            if is_declaration
            else (self.parse_annotated(), self._variable_sorts)
        )
        self.expect(")")
        self.expect(".")
        return result

    def parse_bound_names(self) -> list[str]:
        self.expect("[")
        sorts: dict[str, Sort] = {}
        while not sorts or self.accept(","):
            if not "A" <= (name := self.peek())[:1] <= "Z":
                raise self.make_syntax_error("a variable")
            self.index += 1
            sorts[name] = self._parse_argument_sort() if self.accept(":") else INDIVIDUAL
        self.expect("]")
        self.expect(":")
        self._variable_sorts.update(enumerate(sorts.values(), self.variable_count))
        return list(sorts)

    def parse_symbol(self, index: int, expected: str) -> str:
        token = self.tokens[index]
        is_number = token.lstrip("+-")[:1].isdigit() and index > 2  # token 2 names the formula
        if is_number or token in _ARITHMETIC:
            raise self.make_error(f"{token[:40]}: arithmetic is not supported", index)
        return super().parse_symbol(index, expected)

    def _parse_declaration(self) -> Declaration:
        name = self.parse_name("a formula name")
        for token in (",", "type", ","):
            self.expect(token)
        depth = self._skip_openers()
        symbol = self.parse_name("a symbol")
        self.expect(":")
        declaration = Declaration(name, symbol, self._parse_rank(depth))
        if self.accept(","):
            self.skip_until(")")
        return declaration

    def _parse_rank(self, depth: int) -> Rank | None:
        """Parse a type and `depth` further closing parentheses. Others are matched by count."""
        sorts: list[Sort] = []
        has_result, outer = False, depth
        while True:
            depth += self._skip_openers()
            start = self.index
            sorts.append(self._parse_sort())
            while depth > outer and self.accept(")"):
                depth -= 1
            if has_result or self.peek() not in ("*", ">"):
                break
            self._require_term_sort(sorts[-1], start)
            has_result = self.peek() == ">"
            self.index += 1
        if len(sorts) > 1 and not has_result:
            raise self.make_syntax_error("'>'")
        if len(sorts) > 1 and sorts[-1] == _KIND:
            raise self._make_polymorphism_error(start)
        for _ in range(depth):
            self.expect(")")
        return None if sorts == [_KIND] else Rank(tuple(sorts[:-1]), sorts[-1])

    def _skip_openers(self) -> int:
        start = self.index
        while self.accept("("):
            pass
        return self.index - start

    def _parse_sort(self) -> Sort:
        token = self.peek()
        if token == "!" or (token != "(" and self.tokens[self.index + 1] == "("):
            raise self._make_polymorphism_error(self.index)
        if token not in _SYNONYMS and token != _KIND:
            return self.parse_name("a type")
        self.index += 1
        return _SYNONYMS.get(token, token)

    def _parse_argument_sort(self) -> Sort:
        self._require_term_sort(sort := self._parse_sort(), self.index - 1)
        return sort

    def _require_term_sort(self, sort: Sort, index: int) -> None:
        if sort == _KIND:
            raise self._make_polymorphism_error(index)
        if sort == PREDICATE:
            raise self.make_error("a variable or argument of type $o (TXF) is not supported", index)

    def _make_polymorphism_error(self, index: int) -> TokenError:
        return self.make_error("polymorphic TFF (TF1) is not supported, only TF0", index)
