core_sources += files('names.c', 'write.c', 'writer.c')
subdir('code')
