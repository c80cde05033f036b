spirv_grammar_folder = spirv_headers.get_variable('includedir') / 'spirv' / 'unified1'

spirv_grammar_tables = custom_target(
  input: [
    spirv_grammar_folder / 'spirv.core.grammar.json',
    spirv_grammar_folder / 'extinst.glsl.std.450.grammar.json',
  ],
  output: 'grammar_tables.c',
  command: [find_program('generate_grammar.py'), '@INPUT@', '@OUTPUT@'],
)

spirv_reader_sources = [spirv_grammar_tables, files('grammar.c', 'module.c', 'stream.c')]
core_sources += spirv_reader_sources + files('entry.c', 'specialize.c')
