core_sources += files(
  'cse.c',
  'dce.c',
  'fold.c',
  'inline.c',
  'propagate.c',
  'versions.c',
)
