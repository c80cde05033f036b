adapters_dep = dependency('', required: false)

adapters_wanted = get_option('adapters')
if not add_languages('cpp', required: adapters_wanted, native: false)
  subdir_done()
endif
adapter_libraries = [
  dependency('spirv', required: adapters_wanted),
  dependency('SPIRV-Tools', required: adapters_wanted),
  dependency('glslang', required: adapters_wanted),
  meson.get_compiler('cpp').find_library(
    'glslang-default-resource-limits',
    required: adapters_wanted,
  ),
  # The linker can wrap only the calls in an archive.
  meson.get_compiler('cpp').find_library('MachineIndependent', static: true, required: adapters_wanted),
  dependency('spirv-cross-c-shared', required: adapters_wanted),
]
foreach library : adapter_libraries
  if not library.found()
    subdir_done()
  endif
endforeach

# The core hides its utilities, so this library takes its own copy of them.
adapter_utilities = files(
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
  'aggregates.c',
  'booleans.c',
  'calls.c',
  'compile.c',
  'condition.c',
  'corrections.cpp',
  'costs.cpp',
  'counts.c',
  'cross.c',
  'files.c',
  'glslang.cpp',
  'include.c',
  'guarantees.c',
  'interface.c',
  'legacy.c',
  'legacy_words.c',
  'macros.c',
  'mend.c',
  'nesting.c',
  'precise.c',
  'predefined.c',
  'preprocess.c',
  'restore.c',
  'rules.c',
  'translate.c',
  adapter_utilities,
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
)

adapters_dep = declare_dependency(link_with: adapters, dependencies: glsl_lower_dep)
