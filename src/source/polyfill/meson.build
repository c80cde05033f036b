core_sources += files(
  'builtins.c',
  'define.c',
  'fold.c',
  'gl_targets.c',
  'glsl_text.c',
  'insert.c',
  'preamble.c',
  'rewrite.c',
  'survey.c',
)
