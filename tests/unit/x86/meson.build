unit_tests += {'x86': files('x86_test.cpp')}

sanitized = get_option('b_sanitize') != 'none'

test(
  'allocator',
  executable('allocator_test', 'allocator_test.c', dependencies: core_internals),
  args: is_slow ? '300' : '3000',
  suite: 'unit',
  timeout: 600,
)

# The test compiles this itself; the target only tells the linter how.
static_library('x86_caller', 'caller.c', build_by_default: false)

if adapters_dep.found() and runs_x86
  bounds = executable(
    'bounds',
    'bounds.c',
    dependencies: [adapters_dep, libm],
    include_directories: include_directories('../../../src'),
    override_options: ['optimization=3'],
  )
  foreach target : ['sse2', 'avx2']
    test('bounds-' + target, bounds, args: [target, sanitized ? '4099' : '257'], suite: 'unit', timeout: 600)
  endforeach
endif
