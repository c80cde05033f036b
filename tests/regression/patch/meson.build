foreach name : ['entries', 'float_modes', 'glsl_memory', 'locations', 'modules', 'sharing', 'wide']
  test(
    'patch-' + name.replace('_', '-'),
    python,
    args: [regression, files(name + '.py'), glsl_lower],
    kwargs: regression_test,
  )
endforeach
