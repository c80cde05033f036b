core_sources += files(
  'driver.c',
  'plan.c',
)
subdir('lower')
subdir('opt')
subdir('types')
