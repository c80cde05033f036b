if not import('fs').exists('../evaluate.c')
  subdir_done()
endif
core_sources += files(
  'launch.c',
  'layout.c',
  'reflect.c',
  'rewrite.c',
  'survey.c',
  'texel.c',
)
