core_sources += files(
  'arena.c',
  'array.c',
  'fail.c',
  'job.c',
  'map.c',
  'nearest.c',
  'number.c',
  'sized.c',
  'text.c',
)
