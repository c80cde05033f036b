core_sources += files(
  'common.c',
  'pending.c',
  'program.c',
  'read.c',
  'shader.c',
  'target.c',
  'translate.c',
)
