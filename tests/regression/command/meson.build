foreach name : ['files', 'language', 'link', 'options', 'runner', 'suite']
  test(
    'command-' + name,
    python,
    args: [regression, files(name + '.py'), glsl_lower],
    kwargs: regression_test,
  )
endforeach
