foreach name : ['built_ins', 'choices', 'layouts', 'names', 'refusals']
  test(
    'declarations-' + name,
    python,
    args: [regression, files(name + '_test.py'), glsl_lower],
    kwargs: regression_test,
  )
endforeach
