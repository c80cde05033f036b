foreach name : ['language', 'limits', 'preprocessor']
  test(
    'source-' + name,
    python,
    args: [regression, files(name + '.py'), glsl_lower],
    kwargs: regression_test,
  )
endforeach
