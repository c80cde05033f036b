foreach name : ['compute_quads', 'primitives']
  test(
    'stages-' + name,
    python,
    args: [regression, files(name + '.py'), glsl_lower],
    kwargs: regression_test,
  )
endforeach
