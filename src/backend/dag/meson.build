core_sources += files(
  'match.c',
  'ops.c',
)
