"""The training rounds behind `train`."""
