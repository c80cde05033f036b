# Under a sanitizer or an emulator, the tests take fewer cases.
is_slow = get_option('b_sanitize') != 'none' or meson.is_cross_build()

# Each folder adds GoogleTest programs, as a name and its sources.
unit_tests = {}
subdir('core')
subdir('passes')
subdir('wide')
subdir('narrow')
subdir('spirv')
subdir('interpret')
subdir('dag')
subdir('x86')
subdir('amdgpu')
subdir('glsl')
subdir('drivers')
subdir('pipeline')

foreach name, sources : unit_tests
  program = executable(
    name + '_test',
    sources,
    dependencies: [test_support, adapters_dep, simulator_dep],
    override_options: test_options,
  )
  test(name, program, suite: 'unit', timeout: 600)
endforeach
