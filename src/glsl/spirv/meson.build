spirv_grammar_folder = dependency('SPIRV-Headers').get_variable('includedir') / 'spirv' / 'unified1'

core_sources += custom_target(
  input: [
    spirv_grammar_folder / 'spirv.core.grammar.json',
    spirv_grammar_folder / 'extinst.glsl.std.450.grammar.json',
  ],
  output: 'grammar_tables.c',
  command: [find_program('generate_grammar.py'), '@INPUT@', '@OUTPUT@'],
)

core_sources += files(
  'core_operations.c',
  'entry.c',
  'extended_operations.c',
  'grammar.c',
  'import/calls.c',
  'import/composites.c',
  'import/constants.c',
  'import/effects.c',
  'import/flow.c',
  'import/images.c',
  'import/import.c',
  'import/instructions.c',
  'import/modes.c',
  'import/types.c',
  'import/values.c',
  'import/variables.c',
  'matrix.c',
  'module.c',
  'operation.c',
  'patch/declarations.c',
  'patch/emit.c',
  'patch/export.c',
  'patch/export_operations.c',
  'patch/locations.c',
  'patch/memory.c',
  'patch/patch.c',
  'patch/preamble.c',
  'patch/recipes.c',
  'patch/shapes.c',
  'patch/vectors.c',
  'specialize.c',
)
