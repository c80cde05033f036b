gl_libraries = [dependency('egl', required: false), dependency('opengl', required: false)]
if not is_variable('layer') or not gl_libraries[0].found() or not gl_libraries[1].found()
  test('layer', python, args: ['-c', 'exit(77)'], suite: ['regression', 'external'])
  subdir_done()
endif

layer_parts = [
  executable('draw', 'draw.c', dependencies: gl_libraries + [threads]),
  executable('host', 'host.c', dependencies: dependency('dl')),
  shared_module('plugin', 'plugin.c', dependencies: gl_libraries),
]
foreach name : ['first', 'second']
  mock = shared_library(name, 'mock.c', c_args: '-DNAME="@0@"'.format(name))
  layer_parts += shared_module(name + '-plugin', 'mock_plugin.c', link_with: mock)
endforeach

test(
  'layer',
  python,
  args: [regression, files('layer.py'), layer, meson.current_build_dir()],
  depends: layer_parts,
  kwargs: regression_test + {'suite': ['regression', 'external']},
)
