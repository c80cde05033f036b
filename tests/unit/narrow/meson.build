halves = executable(
  'halves',
  'halves.c',
  '../../differential/numbers.c',
  dependencies: core_internals,
  override_options: ['optimization=2'],
)
cases = is_slow ? 65536 : 500000
test('narrow-halves', halves, args: ['host', cases.to_string()], suite: 'unit', timeout: 600)
