"""Jobs over many inputs: the worker pool, Dask, and the results journal."""
