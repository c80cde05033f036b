core_sources += files('write.c')
subdir('code')
