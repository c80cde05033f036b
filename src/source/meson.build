core_sources += files('scan.c')
subdir('polyfill')
