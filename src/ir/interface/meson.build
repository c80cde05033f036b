core_sources += files(
  'launch.c',
  'texel.c',
)
