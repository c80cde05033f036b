adapters_dep = dependency('', required: false)

adapters_wanted = get_option('adapters')
if not add_languages('cpp', required: adapters_wanted, native: false)
  subdir_done()
endif

# Not every glslang has files for pkg-config, and one under a prefix that was given comes first.
spirv = dependency('', required: false)
if get_option('cmake_prefix_path').length() == 0
  spirv = dependency('spirv', method: 'pkg-config', required: false)
endif
if spirv.found()
  adapter_libraries = [
    spirv,
    dependency('SPIRV-Tools', required: adapters_wanted),
    dependency('glslang', required: adapters_wanted),
    meson.get_compiler('cpp').find_library(
      'glslang-default-resource-limits',
      required: adapters_wanted,
    ),
  ]
else
  adapter_libraries = [
    dependency(
      'glslang',
      method: 'cmake',
      modules: ['glslang::glslang', 'glslang::SPIRV', 'glslang::glslang-default-resource-limits'],
      required: adapters_wanted,
      not_found_message: 'GLSL input needs glslang (on Debian: glslang-dev and spirv-tools).',
    ),
    dependency('SPIRV-Tools', method: 'cmake', required: adapters_wanted),
  ]
endif
foreach library : adapter_libraries
  if not library.found()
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
  install_rpath: '$ORIGIN',
)

adapters_dep = declare_dependency(link_with: adapters, dependencies: glsl_lower_dep)
