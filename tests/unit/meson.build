# Each name is a GoogleTest program, made from NAME_test.cpp.
unit_tests = [
  'util',
]

foreach name : unit_tests
  program = executable(
    name + '_test',
    name + '_test.cpp',
    dependencies: test_support,
    override_options: test_options,
  )
  test(name, program, suite: 'unit', timeout: 300)
endforeach
