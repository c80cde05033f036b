core_sources += files('layouts.c', 'scan.c')
subdir('polyfill')
