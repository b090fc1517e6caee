"""The signature of a sorted problem, as one line of a trace."""

import msgspec

from ilp_tactics.logic.many_sorted.sorts import Constructor, Datatype, Rank, Signature


class _Function(msgspec.Struct, frozen=True):
    symbol: str
    arguments: tuple[str, ...]
    result: str


class _Constructor(msgspec.Struct, frozen=True):
    symbol: str
    selectors: tuple[tuple[str, str], ...]


class EncodedSignature(msgspec.Struct, tag_field="is", tag="signature", frozen=True):
    """A selector is a pair of its symbol and its result sort. A predicate has the result `$o`."""

    sorts: tuple[str, ...]
    datatypes: dict[str, tuple[_Constructor, ...]]
    functions: tuple[_Function, ...]


def encode_signature(signature: Signature) -> EncodedSignature:
    datatypes = {
        sort: tuple(
            _Constructor(symbol, tuple(zip(selectors, arguments, strict=True)))
            for symbol, arguments, selectors in constructors
        )
        for sort, constructors in signature.datatypes
    }
    functions = [_Function(symbol, *rank) for symbol, rank in signature.functions]
    return EncodedSignature(signature.sorts, datatypes, tuple(functions))


def decode_signature(line: EncodedSignature) -> Signature:
    datatypes = [
        Datatype(sort, tuple(map(_decode_constructor, constructors)))
        for sort, constructors in line.datatypes.items()
    ]
    functions = [(f.symbol, Rank(f.arguments, f.result)) for f in line.functions]
    return Signature(line.sorts, tuple(datatypes), tuple(functions))


def _decode_constructor(encoded: _Constructor) -> Constructor:
    arguments = tuple([sort for _, sort in encoded.selectors])
    return Constructor(encoded.symbol, arguments, tuple([name for name, _ in encoded.selectors]))
