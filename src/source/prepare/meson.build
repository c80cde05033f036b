core_sources += files(
  'arrays.c',
  'constants.c',
  'demote.c',
  'indices.c',
  'initializers.c',
  'mediump.c',
  'operations.c',
  'prepare.c',
)
