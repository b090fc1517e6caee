"""The learning loops behind `learn`."""
