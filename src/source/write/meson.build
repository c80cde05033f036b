core_sources += custom_target(
  input: 'words.txt',
  output: 'word_table.h',
  command: [find_program('generate_words.py'), '@INPUT@', '@OUTPUT@'],
)
core_sources += files(
  'built_ins.c',
  'copies.c',
  'globals.c',
  'interface.c',
  'layout.c',
  'limits.c',
  'names.c',
  'patches.c',
  'qualifiers.c',
  'require.c',
  'stage.c',
  'reach.c',
  'symbols.c',
  'types.c',
  'words.c',
  'write.c',
  'writer.c',
)
subdir('code')
