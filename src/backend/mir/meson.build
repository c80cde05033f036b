core_sources += files(
  'allocate.c',
  'check.c',
  'elf.c',
  'liveness.c',
  'mir.c',
  'moves.c',
  'operands.c',
  'plain.c',
  'registers.c',
  'spill_slots.c',
)
