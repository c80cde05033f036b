core_sources += files(
  'builtins.c',
  'define.c',
  'fold.c',
  'gl_targets.c',
  'insert.c',
  'preamble.c',
  'print.c',
  'rewrite.c',
  'usage.c',
)
