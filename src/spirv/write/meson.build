core_sources += files('emit.c', 'export.c', 'operations.c', 'write.c')
