test(
  'shape',
  python,
  args: [regression, files('shape_test.py'), glsl_lower],
  kwargs: regression_test,
)
