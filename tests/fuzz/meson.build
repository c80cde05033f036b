# With -Dfuzzers=true these are libFuzzer programs: see scripts/fuzz. Otherwise each replays its
# inputs in found/, which once showed faults, as a test.
fuzz_support = static_library(
  'fuzz',
  'choices.c',
  'promises.c',
  'run.c',
  'shaders.c',
  dependencies: simulator_dep,
)

fuzzed = {'ir_text': [], 'spirv': [], 'scanner': [], 'shader_test': cli_dep, 'command': cli_dep}
if adapters_dep.found()
  fuzzed += {'glsl': adapters_dep}
endif
if is_variable('vulkan_layer')
  layer_folder = '../../src/layer/vulkan'
  fuzzed += {
    'spirv': declare_dependency(
      sources: files('vulkan.c', layer_folder / 'code.c', layer_folder / 'copies.c', layer_folder / 'feature_set.c') + layer_report,
      compile_args: '-DWITH_VULKAN_LAYER',
      include_directories: private_includes,
      dependencies: vulkan_headers.partial_dependency(compile_args: true),
    ),
  }
endif

foreach name, library : fuzzed
  fuzzer = executable(
    'fuzz-' + name,
    [name + '.c', get_option('fuzzers') ? 'mutate.c' : 'replay.c'],
    link_with: fuzz_support,
    link_args: get_option('fuzzers') ? ['-fsanitize=fuzzer'] : [],
    dependencies: [simulator_dep, library],
  )
  if not get_option('fuzzers')
    test(name, fuzzer, args: meson.current_source_dir() / 'found' / name / '*', suite: 'fuzz', timeout: 300)
  endif
endforeach
