core_sources += files('planes.c', 'state.c', 'surfaces.c', 'tile.c')
