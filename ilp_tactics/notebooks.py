"""Jupyter's rich display protocol, for the classes that the library returns."""

lazy from pkgutil import resolve_name


class Displayable:
    """A notebook displays an instance as `runs.display` formats it.

    Formatting needs later layers than those of the subclasses, so it is resolved by name.
    """

    __slots__ = ()

    def _repr_html_(self) -> str:
        return str(resolve_name("ilp_tactics.runs.display:format_html")(self))
