prepared = executable('prepared', 'prepared.c', dependencies: core_internals)

# CTest is given only each test's command, so that sets the variable.
setting = 'GLL_PREPARED=' + prepared.full_path()
foreach name : ['code', 'shapes']
  test(
    'prepare-' + name,
    find_program('env'),
    args: [setting, python.full_path(), regression, files(name + '_test.py'), glsl_lower],
    depends: prepared,
    kwargs: regression_test,
  )
endforeach
