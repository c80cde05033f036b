foreach name : ['language', 'limits', 'preprocessor']
  test(
    'source-' + name,
    python,
    args: [regression, files(name + '.py'), glsl_lower],
    suite: 'regression',
    timeout: 300,
  )
endforeach
