test(
  'stages-primitives',
  python,
  args: [regression, files('primitives.py'), glsl_lower],
  kwargs: regression_test,
)
