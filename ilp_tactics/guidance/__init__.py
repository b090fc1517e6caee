"""Statistical guidance: features, boosted trees, premise selection, model storage."""
