core_sources = []
subdir('util')
subdir('ir')
subdir('glsl')
subdir('backend')
subdir('api')

core = both_libraries(
  'glsl-lower',
  core_sources,
  include_directories: private_includes,
  dependencies: [libm, talloc],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

# What a user of the library gets.
glsl_lower_dep = declare_dependency(link_with: core, include_directories: public_includes)

# The same code with its internals, for the tests and the libraries built on top.
core_internals = declare_dependency(
  link_with: core.get_static_lib(),
  include_directories: private_includes,
  dependencies: [libm, talloc],
)

subdir('glsl/adapters')
subdir('backend/amdgpu/sim')
subdir('layer')
subdir('cli')
