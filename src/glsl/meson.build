core_sources += files(
  'driver.c',
  'plan.c',
)
subdir('abi')
subdir('lower')
subdir('opt')
subdir('types')
