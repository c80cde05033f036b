unit_tests += {'x86': files('x86_test.cpp')}

sanitized = get_option('b_sanitize') != 'none'

test(
  'allocator',
  executable('allocator_test', 'allocator_test.c', dependencies: core_internals),
  args: sanitized ? '300' : '3000',
  suite: 'unit',
  timeout: 600,
)
