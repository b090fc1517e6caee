"""Equations with conditions and an `if`: an interpreter of expressions with local variables."""

from theories.notation import format_numeral

AXIOMS = """\
fof(zero_is_no_successor, axiom, ![X]: s(X) != o).
fof(successor_injective, axiom, ![X,Y]: (s(X) = s(Y) => X = Y)).
fof(plus_zero, axiom, ![Y]: plus(o,Y) = Y).
fof(plus_successor, axiom, ![X,Y]: plus(s(X),Y) = s(plus(X,Y))).
fof(if_zero, axiom, ![X,Y]: if(o,X,Y) = X).
fof(if_successor, axiom, ![N,X,Y]: if(s(N),X,Y) = Y).
fof(found, axiom, ![N,V,E]: lookup(N,bind(N,V,E)) = V).
fof(further, axiom, ![M,N,V,E]: (M != N => lookup(M,bind(N,V,E)) = lookup(M,E))).
fof(unbound, axiom, ![N]: lookup(N,empty) = o).
fof(number, axiom, ![N,E]: eval(num(N),E) = N).
fof(variable, axiom, ![N,E]: eval(var(N),E) = lookup(N,E)).
fof(addition, axiom, ![A,B,E]: eval(add(A,B),E) = plus(eval(A,E),eval(B,E))).
fof(binding, axiom, ![N,A,B,E]: eval(let(N,A,B),E) = eval(B,bind(N,eval(A,E),E))).
fof(choice, axiom, ![C,A,B,E]: eval(ifz(C,A,B),E) = if(eval(C,E),eval(A,E),eval(B,E))).
"""


def make_expression(random, size, bindings):
    """An expression with `size` operators, and its value."""
    number = random.randrange(3)
    if size == 0:
        variable = f"var({format_numeral(number)})", bindings.get(number, 0)
        return random.choice([(f"num({format_numeral(number)})", number), variable])
    first_size = random.randrange(size)
    rest = size - 1 - first_size
    a, a_value = make_expression(random, first_size, bindings)
    match random.choice(["add", "let", "ifz"]):
        case "add":
            b, b_value = make_expression(random, rest, bindings)
            return f"add({a},{b})", a_value + b_value
        case "let":
            b, b_value = make_expression(random, rest, bindings | {number: a_value})
            return f"let({format_numeral(number)},{a},{b})", b_value
    b, b_value = make_expression(random, rest // 2, bindings)
    c, c_value = make_expression(random, rest - rest // 2, bindings)
    return f"ifz({a},{b},{c})", c_value if a_value else b_value


def make_conjectures(random, size):
    term, value = make_expression(random, size, {})
    return tuple(f"eval({term},empty) = {format_numeral(value + error)}" for error in (0, 1))
