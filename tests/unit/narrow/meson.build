halves = executable(
  'halves',
  'halves.c',
  '../../differential/numbers.c',
  dependencies: core_internals,
  override_options: ['optimization=2'],
)
cases = get_option('b_sanitize') == 'none' ? 500000 : 65536
test('narrow-halves', halves, args: ['host', cases.to_string()], suite: 'unit', timeout: 600)
