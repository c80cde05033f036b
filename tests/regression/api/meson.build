test(
  'calls',
  executable(
    'calls_test',
    'calls_test.cpp',
    'link_test.cpp',
    dependencies: [test_support, adapters_dep, simulator_dep],
    override_options: test_options,
  ),
  kwargs: regression_test,
)

test('objects', python, args: [regression, files('objects.py'), glsl_lower], kwargs: regression_test)
