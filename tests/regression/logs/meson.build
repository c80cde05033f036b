test('logs', python, args: [regression, files('logs.py'), glsl_lower], kwargs: regression_test)
