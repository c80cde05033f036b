pipeline_sources = files('draw.c', 'fetch.c', 'fragment.c', 'memory.c', 'raster.c', 'scalar.c', 'stage.c')
