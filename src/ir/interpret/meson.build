core_sources += files(
  'batch.c',
  'place.c',
  'prepare.c',
  'statement.c',
  'value.c',
)
