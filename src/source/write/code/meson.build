core_sources += files(
  'constants.c',
  'expressions.c',
  'features.c',
  'intrinsics.c',
  'operations.c',
  'statements.c',
  'syntax.c',
  'textures.c',
)
subdir('tidy')
