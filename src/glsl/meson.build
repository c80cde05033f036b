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
# Linked between code that every compile runs, the lowerings come in with its page faults.
subdir('lower')
subdir('abi')
subdir('opt')
subdir('shape')
subdir('types')
