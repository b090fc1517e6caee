"""The provers and the meta-interpreter, on one problem at a time."""
