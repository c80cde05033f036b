core_sources += files('prepare.c')
