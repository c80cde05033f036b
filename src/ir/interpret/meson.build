core_sources += files(
  'batch.c',
  'homes.c',
  'lanes.c',
  'place.c',
  'prepare.c',
  'statement.c',
  'value.c',
)
