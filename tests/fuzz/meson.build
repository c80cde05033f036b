# With -Dfuzzers=true these are libFuzzer programs: see scripts/fuzz. Otherwise each replays its
# inputs in found/, which once showed faults, as a test.
foreach name : ['ir_text', 'spirv', 'scanner', 'shader_test']
  fuzzer = executable(
    'fuzz-' + name,
    [name + '.c', 'fuzz.c'] + (get_option('fuzzers') ? [] : ['replay.c']),
    link_args: get_option('fuzzers') ? ['-fsanitize=fuzzer'] : [],
    dependencies: name == 'shader_test' ? cli_dep : glsl_lower_dep,
  )
  if not get_option('fuzzers')
    test(name, fuzzer, args: meson.current_source_dir() / 'found' / name / '*', suite: 'fuzz', timeout: 300)
  endif
endforeach
