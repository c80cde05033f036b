foreach name : ['language', 'limits', 'preprocessor']
  test(
    'source-' + name,
    python,
    args: [regression, files(name + '.py'), glsl_lower],
    kwargs: regression_test,
  )
endforeach

test(
  'source-programs',
  glsl_lower,
  args: ['test', '--threads=1', meson.current_source_dir() / 'programs'],
  kwargs: regression_test,
)
