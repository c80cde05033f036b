cli_sources += files(
  'compare.c',
  'data.c',
  'levels.c',
  'literal.c',
  'lookup.c',
  'png_file.c',
  'render.c',
  'run.c',
  'samplers.c',
  'shadertoy.c',
  'texels.c',
  'textures.c',
)
