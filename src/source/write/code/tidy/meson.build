core_sources += files(
  'declare.c',
  'fold.c',
  'gather.c',
  'idioms.c',
  'legalise.c',
  'loops.c',
  'matrices.c',
  'nodes.c',
  'parameters.c',
  'resources.c',
  'tidy.c',
  'usage.c',
)
