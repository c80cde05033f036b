core_sources += files(
  'address.c',
  'blend.c',
  'buffers.c',
  'cube.c',
  'detail.c',
  'erase.c',
  'lookup.c',
  'memory.c',
  'operands.c',
  'references.c',
  'sample.c',
  'state.c',
)
