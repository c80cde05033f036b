# The parser of .shader_test files, which the fuzzer also builds.
script_sources = files(
  'scalar.c',
  'script.c',
  'script_command.c',
  'script_reader.c',
  'script_require.c',
)

cli_sources += script_sources + files(
  'data.c',
  'draw.c',
  'lookup.c',
  'raster.c',
  'render.c',
  'replay.c',
  'replay_buffers.c',
  'replay_compile.c',
  'replay_images.c',
  'replay_probe.c',
  'replay_uniform.c',
  'run.c',
  'shadertoy.c',
  'stage.c',
  'test.c',
)
