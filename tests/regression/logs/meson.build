test('logs', python, args: [regression, files('logs.py'), glsl_lower], kwargs: regression_test)
test('printing', python, args: [regression, files('printing.py'), glsl_lower], kwargs: regression_test)
