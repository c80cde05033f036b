core_sources += files(
  'launch.c',
  'layout.c',
  'reflect.c',
  'rewrite.c',
  'survey.c',
  'texel.c',
  'unstated.c',
)
