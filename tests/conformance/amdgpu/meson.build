# LLVM judges the bytes and the simulator. The scripts find these programs in the build folder.
amdgpu_helpers = [
  executable('every-instruction', 'every_instruction.c', dependencies: core_internals),
  executable(
    'simulate',
    'simulate.c',
    objects: simulator.extract_objects(simulator_machine),
    dependencies: core_internals,
  ),
]

amdgpu_scripts = {'faults': [], 'llc': [], 'selection': []}
if adapters_dep.found()
  amdgpu_scripts += {'encodings': ['--every=25'], 'limits': []}
endif
foreach name, options : amdgpu_scripts
  test(
    'amdgpu-' + name,
    python,
    args: ['-B', files(name + '_test.py'), meson.project_build_root(), options],
    depends: [amdgpu_helpers, glsl_lower],
    suite: ['conformance', 'external'],
    timeout: 1200,
  )
endforeach
