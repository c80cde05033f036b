routines = executable(
  'routines',
  'operands.c',
  'routines.c',
  '../../differential/numbers.c',
  dependencies: core_internals,
)
cases = get_option('b_sanitize') == 'none' ? 100000 : 2000
test('wide-routines', routines, args: ['interp', cases.to_string()], suite: 'unit', timeout: 600)
unit_tests += {'wide': files('wide_test.cpp')}
