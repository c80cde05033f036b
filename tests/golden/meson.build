golden = executable(
  'golden_test',
  'golden_test.cpp',
  dependencies: test_support,
  override_options: test_options,
)
test('golden', golden, suite: 'golden', timeout: 600)
