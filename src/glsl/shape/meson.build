core_sources += files(
  'common.c',
  'flatten.c',
  'indices.c',
  'jumps.c',
  'matrices.c',
  'scalarize.c',
  'split.c',
  'unroll.c',
)
