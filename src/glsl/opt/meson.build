core_sources += files(
  'dce.c',
  'fold.c',
  'inline.c',
)
