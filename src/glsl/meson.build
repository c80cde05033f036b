core_sources += files(
  'copy.c',
  'discard.c',
  'driver.c',
  'exits.c',
  'plan.c',
  'retype.c',
  'split.c',
)
subdir('abi')
subdir('lower')
subdir('opt')
subdir('shape')
subdir('types')
