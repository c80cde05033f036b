inputs = files(
  '../../examples/brightness.ir',
  '../fuzz/found/spirv/hash64.spv',
  '../fuzz/found/scanner/calls.frag',
  '../fuzz/found/ir_text/globe.ir',
)

wrappers = []
foreach name : ['talloc_named_const', '_talloc_zero', '_talloc_realloc', 'mmap64']
  wrappers += '-Wl,--wrap=' + name
endforeach

hardening_tests = {
  'allocations': {'args': inputs, 'link_args': wrappers},
  'threads': {'args': [files('../data/kernels/philox.ir'), inputs[1], inputs[3]]},
}
# The stated stack size is that of a build without a sanitizer's padding.
if get_option('b_sanitize') == 'none'
  hardening_tests += {'stack': {}}
endif

foreach name, details : hardening_tests
  program = executable(
    name,
    name + '.c',
    'workload.c',
    link_args: details.get('link_args', []),
    dependencies: [core_internals, threads],
  )
  test(name, program, args: details.get('args', []), suite: 'hardening', timeout: 600)
endforeach
