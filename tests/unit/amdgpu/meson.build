test(
  'amdgpu-patterns',
  executable(
    'patterns_test',
    'patterns_test.c',
    objects: simulator.extract_objects(simulator_machine),
    dependencies: core_internals,
  ),
  suite: 'unit',
  timeout: 600,
)

test('amdgpu-damage', executable('damage_test', 'damage_test.c', dependencies: simulator_dep), suite: 'unit', timeout: 600)
