if not import('fs').exists('../../ir/evaluate.c')
  subdir_done()
endif
core_sources += files(
  'dce.c',
  'fold.c',
  'inline.c',
)
