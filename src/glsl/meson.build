core_sources += files(
  'driver.c',
  'plan.c',
  'split.c',
)
subdir('abi')
subdir('lower')
subdir('opt')
subdir('types')
