# With -Dfuzzers=true these are libFuzzer programs: see scripts/fuzz. Otherwise each replays its
# inputs in found/, which once showed faults, as a test.
fuzzed = {'ir_text': glsl_lower_dep, 'spirv': glsl_lower_dep, 'scanner': glsl_lower_dep, 'shader_test': cli_dep}
if adapters_dep.found()
  fuzzed += {'glsl': adapters_dep}
endif
foreach name, library : fuzzed
  fuzzer = executable(
    'fuzz-' + name,
    [name + '.c', 'fuzz.c'] + (get_option('fuzzers') ? [] : ['replay.c']),
    link_args: get_option('fuzzers') ? ['-fsanitize=fuzzer'] : [],
    dependencies: library,
  )
  if not get_option('fuzzers')
    test(name, fuzzer, args: meson.current_source_dir() / 'found' / name / '*', suite: 'fuzz', timeout: 300)
  endif
endforeach
