if not import('fs').exists('../evaluate.c')
  subdir_done()
endif
core_sources += files(
  'batch.c',
  'place.c',
  'prepare.c',
  'statement.c',
  'value.c',
)
