core_sources = []
subdir('util')
subdir('ir')
subdir('glsl')
subdir('spirv')
subdir('source')
subdir('link')
subdir('backend')
subdir('api')

# Packed relocations save space, but crash a loader from before glibc 2.36 or musl 1.2.4.
packing = cc.has_header_symbol('elf.h', 'DT_RELR') ? ['-Wl,-z,pack-relative-relocs'] : []

core = both_libraries(
  'glsl-lower',
  core_sources,
  link_args: cc.get_supported_link_arguments(packing),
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

subdir('source/glslang')
subdir('backend/amdgpu/sim')
subdir('layer')
subdir('pipeline')
subdir('cli')

# What is installed, and what a parent project finds by name.
pkgconfig = import('pkgconfig')
install_subdir(
  '../include/glsl-lower',
  install_dir: get_option('includedir'),
  exclude_files: adapters_dep.found() ? [] : ['adapters.h'],
)
pkgconfig.generate(core, description: 'Exact lowerings of shader operations, and fast back ends')
meson.override_dependency('glsl-lower', glsl_lower_dep)

pkgconfig.generate(simulator, libraries: core, description: 'The AMDGPU simulator of glsl-lower')
meson.override_dependency('glsl-lower-simulator', simulator_dep)

if adapters_dep.found()
  pkgconfig.generate(adapters, libraries: core, description: 'GLSL in and out for glsl-lower')
  meson.override_dependency('glsl-lower-adapters', adapters_dep)
endif
