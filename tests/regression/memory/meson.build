test(
  'memory',
  executable(
    'memory_test',
    'memory_test.cpp',
    dependencies: [test_support, adapters_dep, simulator_dep, dependency('threads')],
    override_options: test_options,
  ),
  kwargs: regression_test,
)

foreach name : ['ordering', 'dumps', 'narrow']
  test(name, python, args: [regression, files(name + '.py'), glsl_lower], kwargs: regression_test)
endforeach
