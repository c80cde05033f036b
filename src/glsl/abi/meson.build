core_sources += files(
  'abi.c',
  'counters.c',
  'discard.c',
  'grid.c',
  'images.c',
  'inputs_outputs.c',
  'layout.c',
  'reflect.c',
  'texel.c',
  'unstated.c',
  'unsupported.c',
  'usage.c',
)
