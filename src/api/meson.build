core_sources += files(
  'build_declaration.c',
  'build_node.c',
  'builder.c',
  'common.c',
  'inspect.c',
  'iterate.c',
  'program.c',
  'read.c',
  'recipe.c',
  'shader.c',
  'target.c',
  'translate.c',
)
