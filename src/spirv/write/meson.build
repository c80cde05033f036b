core_sources += files('write.c')
