test(
  'written-spirv',
  python,
  args: [regression, files('spirv_test.py'), glsl_lower],
  kwargs: regression_test,
)
