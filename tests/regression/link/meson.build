foreach name : ['varyings', 'resources', 'reports', 'stand_ins', 'strict']
  test(
    'link-' + name,
    python,
    args: [regression, files(name + '.py'), glsl_lower],
    kwargs: regression_test,
  )
endforeach
