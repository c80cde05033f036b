core_sources += files(
  'driver.c',
  'plan.c',
)
subdir('lower')
subdir('opt')
subdir('wide')
subdir('spirv')
subdir('polyfill')
