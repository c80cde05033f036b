foreach part : ['arithmetic', 'interface', 'intrinsics', 'memory', 'structure']
  test(
    'import-' + part,
    python,
    args: [regression, files(part + '_test.py'), glsl_lower],
    kwargs: regression_test,
  )
endforeach
