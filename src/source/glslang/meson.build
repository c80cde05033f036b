adapters_dep = dependency('', required: false)

adapters_wanted = get_option('adapters')
if not add_languages('cpp', required: adapters_wanted, native: false)
  subdir_done()
endif
adapter_libraries = [
  dependency(
    'spirv',
    required: adapters_wanted,
    not_found_message: 'GLSL input needs glslang (on Debian: glslang-dev and spirv-tools).',
  ),
  dependency('SPIRV-Tools', required: adapters_wanted),
  dependency('glslang', required: adapters_wanted),
  meson.get_compiler('cpp').find_library(
    'glslang-default-resource-limits',
    required: adapters_wanted,
  ),
  # The linker can wrap only the calls in an archive.
  meson.get_compiler('cpp').find_library('MachineIndependent', static: true, required: adapters_wanted),
]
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

# See corrections.cpp.
wrapped_methods = [
  '_ZN7glslang13TIntermediate12addUnaryMathENS_9TOperatorEPNS_12TIntermTypedERKNS_10TSourceLocE',
  '_ZN7glslang13TIntermediate13addBinaryMathENS_9TOperatorEPNS_12TIntermTypedES3_RKNS_10TSourceLocE',
  '_ZN7glslang13TIntermediate22addBuiltInFunctionCallERKNS_10TSourceLocENS_9TOperatorEbP11TIntermNodeRKNS_5TTypeE',
  '_ZN7glslang13TIntermediate13addConversionENS_9TOperatorERKNS_5TTypeEPNS_12TIntermTypedE',
  '_ZNK7glslang13TIntermediate20canImplicitlyPromoteENS_10TBasicTypeES1_NS_9TOperatorE',
]

adapters = shared_library(
  'glsl-lower-adapters',
  'arguments.c',
  'assemble.c',
  'calls.c',
  'compile.c',
  'corrections.cpp',
  'costs.cpp',
  'edits.c',
  'files.c',
  'glslang.cpp',
  'interface.cpp',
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
  'mend/lines.c',
  'mend/modes.c',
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
  'shadertoy.c',
  'subroutines.c',
  'translate.c',
  core_parts,
  include_directories: private_includes,
  dependencies: [glsl_lower_dep, libm, talloc, adapter_libraries],
  cpp_args: '-fno-rtti', # as glslang is built
  gnu_symbol_visibility: 'inlineshidden',
  # Without the script, glslang's archives and C++'s templates would be exported too.
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    '-Wl,--wrap=' + ',--wrap='.join(wrapped_methods),
  ],
  link_depends: 'exports.map',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)

adapters_dep = declare_dependency(link_with: adapters, dependencies: glsl_lower_dep)
