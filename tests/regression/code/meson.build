foreach name : ['built_in_functions', 'meaning', 'size', 'style']
  test(
    'code-' + name,
    python,
    args: [regression, files(name + '_test.py'), glsl_lower],
    kwargs: regression_test,
  )
endforeach
