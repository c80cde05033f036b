# The wave64 simulator. The core's shared library exports only its public calls, so this library
# has its own hidden copy of the few files that it shares with the core.
simulator_machine = files(
  'approximate.c',
  'check.c',
  'decode.c',
  'launch.c',
  'memory.c',
  'metadata.c',
  'object.c',
  'real.c',
  'scalar.c',
  'vector.c',
  'vector_operations.c',
)
simulator_borrows = files(
  '../../../ir/interface/launch.c',
  '../../../util/arena.c',
  '../../../util/array.c',
  '../../../util/fail.c',
  '../../../util/job.c',
  '../../../util/number.c',
  '../../../util/sized.c',
  '../../../util/text.c',
)

simulator = both_libraries(
  'glsl-lower-simulator',
  simulator_machine + simulator_borrows + files('simulator.c'),
  include_directories: private_includes,
  dependencies: [glsl_lower_dep, libm, talloc],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)

simulator_dep = declare_dependency(link_with: simulator, dependencies: glsl_lower_dep)
