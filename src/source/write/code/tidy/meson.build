core_sources += files(
  'declare.c',
  'fold.c',
  'gather.c',
  'idioms.c',
  'legalise.c',
  'loops.c',
  'nodes.c',
  'resources.c',
  'tidy.c',
  'usage.c',
)
