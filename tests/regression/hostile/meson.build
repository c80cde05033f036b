test(
  'hostile-machine',
  python,
  args: [regression, files('machine_test.py'), glsl_lower],
  kwargs: regression_test,
)
