test(
  'hostile-machine',
  python,
  args: [regression, files('machine_test.py'), glsl_lower],
  suite: 'regression',
)
