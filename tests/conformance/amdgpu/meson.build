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

# Each script, and its arguments. Sanitizers take a few of the tests that need no compiler.
if get_option('b_sanitize') == 'none'
  amdgpu_scripts = {'faults': [], 'llc': [], 'rounding': [], 'selection': []}
  if adapters_dep.found()
    amdgpu_scripts += {'encodings': ['--every=25'], 'limits': [], 'hsaco': [], 'comgr': []}
    amdgpu_helpers += [kernel_data, simulator.get_shared_lib()]
  endif
else
  amdgpu_scripts = {
    'faults': ['Faults.test_waves_meet_at_a_barrier'],
    'selection': ['BitFields.test_partitions_become_chains', 'Saturation.test_counts'],
  }
endif
foreach name, arguments : amdgpu_scripts
  test(
    'amdgpu-' + name,
    python,
    args: ['-B', files(name + '_test.py'), meson.project_build_root(), arguments],
    depends: [amdgpu_helpers, glsl_lower],
    suite: 'conformance',
    timeout: 1200,
  )
endforeach
