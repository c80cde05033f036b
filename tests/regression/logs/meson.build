test('logs', python, args: [regression, files('logs.py'), glsl_lower], suite: 'regression')
