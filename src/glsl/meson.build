core_sources += files(
  'copy.c',
  'discard.c',
  'driver.c',
  'exits.c',
  'lacks.c',
  'plan.c',
  'retype.c',
  'split.c',
  'synonyms.c',
)
subdir('abi')
subdir('lower')
subdir('opt')
subdir('shape')
subdir('types')
