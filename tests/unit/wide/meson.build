routines = executable(
  'routines',
  'operands.c',
  'routines.c',
  '../../differential/numbers.c',
  dependencies: core_internals,
)
cases = is_slow ? 2000 : 100000
test('wide-routines', routines, args: ['interp', cases.to_string()], suite: 'unit', timeout: 600)
unit_tests += {'wide': files('wide_test.cpp')}
