"""The symmetries of a square, acting on its corners: a case split on a domain axiom."""

CORNERS = ["ne", "se", "sw", "nw"]
ACTIONS = {"turn": [1, 2, 3, 0], "flip": [3, 2, 1, 0]}

AXIOMS = f"cnf(corners, axiom, {' | '.join(f'X = {corner}' for corner in CORNERS)}).\n" + "".join(
    f"cnf({name}_{corner}, axiom, {name}({corner}) = {CORNERS[image]}).\n"
    for name, images in ACTIONS.items()
    for corner, image in zip(CORNERS, images, strict=True)
)


def apply_word(word):
    """Return the term of `word`, and the images of the corners."""
    term, images = "X", list(range(4))
    for name in word:
        term, images = f"{name}({term})", [ACTIONS[name][image] for image in images]
    return term, images


def make_conjectures(random, size):
    left, images = apply_word(random.choices(list(ACTIONS), k=size + 1))
    while True:
        right, others = apply_word(random.choices(list(ACTIONS), k=size + random.randint(0, 3)))
        if others == images:
            return f"![X]: {left} = {right}", f"![X]: {left} = turn({right})"
