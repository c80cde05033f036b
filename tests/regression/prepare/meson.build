prepared = executable('prepared', 'prepared.c', dependencies: core_internals)

foreach name : ['code', 'shapes']
  test(
    'prepare-' + name,
    python,
    args: [regression, files(name + '_test.py'), glsl_lower],
    env: {'GLL_PREPARED': prepared.full_path()},
    depends: prepared,
    kwargs: regression_test,
  )
endforeach
