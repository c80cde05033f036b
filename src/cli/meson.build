png = dependency('libpng', required: get_option('cli'))
cli_sources = files(
  'arguments.c',
  'batch.c',
  'compile.c',
  'files.c',
  'glsl.c',
  'help.c',
  'main.c',
  'polyfill.c',
  'report.c',
  'stats.c',
  'translate.c',
  'workers.c',
)
subdir('execute')
