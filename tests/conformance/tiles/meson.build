tiles_test = executable(
  'tiles_test',
  'tiles_test.cpp',
  '../textures/formats.cpp',
  dependencies: [test_support, adapters_dep, simulator_dep],
  override_options: test_options,
)
test('tiles', tiles_test, suite: 'conformance', timeout: 600)
