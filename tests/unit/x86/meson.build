unit_tests += {'x86': files('x86_test.cpp')}

sanitized = get_option('b_sanitize') != 'none'

test(
  'allocator',
  executable('allocator_test', 'allocator_test.c', dependencies: core_internals),
  args: sanitized ? '300' : '3000',
  suite: 'unit',
  timeout: 600,
)

# The test compiles this itself; the target only tells the linter how.
static_library('x86_caller', 'caller.c', build_by_default: false)
