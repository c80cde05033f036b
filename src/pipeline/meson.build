pipeline_sources = files('draw.c', 'fragment.c', 'memory.c', 'raster.c', 'scalar.c', 'stage.c')
