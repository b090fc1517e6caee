"""The embedded SWI-Prolog: the only package that imports janus."""
