core_sources += files(
  'arrays.c',
  'demote.c',
  'indices.c',
  'initializers.c',
  'mediump.c',
  'operations.c',
  'prepare.c',
  'retype.c',
)
