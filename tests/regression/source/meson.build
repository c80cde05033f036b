foreach name : ['constants', 'language', 'limits', 'numbering', 'preprocessor']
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

# The runner must find what each route has renamed or retyped.
routes = {
  'plain': [],
  'patched': ['--via-spirv', '--passes=exact'],
  'glsl': ['--via-writer=glsl'],
  'lowered-glsl': ['--via-writer=glsl', '--passes=exact'],
  'lowered-spirv': ['--via-writer=spirv', '--passes=exact'],
}
foreach name, route : routes
  test(
    'source-routes-' + name,
    glsl_lower,
    args: ['test', '--threads=1', route, meson.current_source_dir() / 'routes'],
    kwargs: regression_test,
  )
endforeach
