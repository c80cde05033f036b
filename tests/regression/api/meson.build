test(
  'calls',
  executable(
    'calls_test',
    'calls_test.cpp',
    dependencies: [test_support, adapters_dep, simulator_dep],
    override_options: test_options,
  ),
  suite: 'regression',
)

test('objects', python, args: [regression, files('objects.py'), glsl_lower], suite: 'regression')
