core_sources += files(
  'elf.c',
  'mir.c',
)
