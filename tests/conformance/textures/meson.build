textures_test = executable(
  'textures_test',
  'formats.cpp',
  'interface_test.cpp',
  'lookups_test.cpp',
  'oracle.cpp',
  'rig.cpp',
  dependencies: [test_support, adapters_dep, simulator_dep],
  override_options: test_options,
)
test('textures', textures_test, suite: 'conformance', timeout: 600)
