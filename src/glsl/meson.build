core_sources += files(
)
subdir('lower')
subdir('opt')
subdir('wide')
subdir('spirv')
subdir('polyfill')
