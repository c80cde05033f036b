adapters_dep = dependency('', required: false)

adapters_wanted = get_option('adapters')
if not add_languages('cpp', required: adapters_wanted, native: false)
  subdir_done()
endif

fs = import('fs')
glslang_prefix = get_option('glslang_prefix')
glslang_folders = glslang_prefix == '' ? [] : [glslang_prefix / 'lib']
needed_names = ['glslang-default-resource-limits']
part_names = []
adapter_libraries = []

if glslang_prefix == '' and dependency('spirv', method: 'pkg-config', required: false).found()
  adapter_libraries += dependency('spirv')
else
  # glslang itself installs no files for pkg-config, and a static build of it may come in parts.
  needed_names += ['glslang', 'SPIRV', 'SPIRV-Tools']
  part_names += ['GenericCodeGen', 'MachineIndependent', 'OGLCompiler', 'OSDependent', 'SPIRV-Tools-opt']
endif
if glslang_prefix != ''
  adapter_libraries += declare_dependency(compile_args: f'-isystem@glslang_prefix@/include')
endif

foreach name : needed_names + part_names
  library = meson.get_compiler('cpp').find_library(name, dirs: glslang_folders, required: false)
  # Meson goes on to the system's folders, where another release may be.
  is_found = library.found()
  foreach folder : glslang_folders
    is_found = fs.exists(f'@folder@/lib@name@.so') or fs.exists(f'@folder@/lib@name@.a')
  endforeach
  if is_found
    adapter_libraries += library
  elif name in needed_names
    adapters_wanted.require(
      false,
      error_message: 'GLSL input needs lib@0@ (on Debian: glslang-dev and spirv-tools).'.format(name),
    )
    subdir_done()
  endif
endforeach

# The core hides its utilities, its scanner and its SPIR-V reader, so they are built in here too.
core_parts = spirv_reader_sources + files(
  '../../util/arena.c',
  '../../util/array.c',
  '../../util/fail.c',
  '../../util/job.c',
  '../../util/map.c',
  '../../util/number.c',
  '../../util/sized.c',
  '../../util/text.c',
  '../scan.c',
)

adapters = shared_library(
  'glsl-lower-adapters',
  'arguments.c',
  'assemble.c',
  'calls.c',
  'compile.c',
  'edits.c',
  'files.c',
  'glslang.cpp',
  'language.c',
  'legacy.c',
  'legacy_blocks.c',
  'legacy_words.c',
  'limits.c',
  'link/declarations.c',
  'link/initializers.c',
  'link/layouts.c',
  'link/lengths.c',
  'link/mentions.c',
  'link/strict.c',
  'literals.c',
  'measure/aggregates.c',
  'measure/counts.c',
  'measure/nesting.c',
  'mend/bindings.c',
  'mend/booleans.c',
  'mend/interface.c',
  'mend/lines.c',
  'mend/locations.c',
  'mend/modes.c',
  'mend/order.c',
  'mend/precise.c',
  'mend/qualifiers.c',
  'mend/read.c',
  'mend/shadows.c',
  'mend/types.c',
  'preprocess/condition.c',
  'preprocess/include.c',
  'preprocess/macros.c',
  'preprocess/predefined.c',
  'preprocess/preprocess.c',
  'resolve/built_ins.c',
  'resolve/calls.c',
  'resolve/constants.c',
  'resolve/costs.c',
  'resolve/declarations.c',
  'resolve/expressions.c',
  'resolve/operators.c',
  'resolve/resolve.c',
  'resolve/scopes.c',
  'resolve/statements.c',
  'resolve/types.c',
  'resolve/values.c',
  'shadertoy.c',
  'subroutines.c',
  'translate.c',
  core_parts,
  include_directories: private_includes,
  dependencies: [glsl_lower_dep, libm, talloc, adapter_libraries],
  cpp_args: '-fno-rtti', # as glslang is built
  gnu_symbol_visibility: 'inlineshidden',
  # Without the script, glslang's archives and C++'s templates would be exported too.
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map',
  version: meson.project_version(),
  install: true,
  install_rpath: ':'.join(['$ORIGIN'] + glslang_folders),
)

adapters_dep = declare_dependency(link_with: adapters, dependencies: glsl_lower_dep)
