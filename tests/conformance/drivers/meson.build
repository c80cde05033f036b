# Real drivers judge the layer, the polyfills and the GLSL output: llvmpipe, and Chromium's ANGLE.
drivers_suite = ['drivers', 'external']

if is_variable('layer')
  with_layer = find_program('with-layer')
  xvfb_run = find_program('xvfb-run', required: false)
  # By default the server starts afresh when its last client leaves, and turns the next one away.
  xvfb_options = ['--auto-servernum', '--server-args=-screen 0 640x480x24 -noreset']
  egl = dependency('egl', required: false)

  # Each program, its libraries, and whether it opens a window.
  foreach row : [
    ['epoxy', [dependency('epoxy', required: false)], false],
    ['es3', [egl, dependency('glesv2', required: false)], false],
    ['glfw', [dependency('glfw3', required: false)], true],
    ['sdl2', [dependency('sdl2', required: false, include_type: 'system')], true],
    ['no_gl', [dependency('dl')], false],
  ]
    can_run = xvfb_run.found() or not row[2]
    foreach library : row[1]
      can_run = can_run and library.found()
    endforeach
    if not can_run
      test('layer-' + row[0], python, args: ['-c', 'exit(77)'], suite: drivers_suite)
      continue
    endif
    program = executable(
      'layer_' + row[0],
      'programs' / row[0] + '.c',
      'programs/check.c',
      dependencies: row[1],
    )
    test(
      'layer-' + row[0],
      row[2] ? xvfb_run : with_layer,
      args: (row[2] ? [xvfb_options, with_layer.full_path()] : []) + [layer, program],
      suite: drivers_suite,
      is_parallel: not row[2],
      timeout: 300,
    )
  endforeach

  test(
    'layer-piglit',
    python,
    args: [files('piglit_layer.py'), layer, shared_folder / 'corpus' / 'piglit'],
    suite: drivers_suite,
    timeout: 900,
  )
endif

if is_variable('glsl_lower') and adapters_dep.found()
  foreach driver : ['chromium', 'llvmpipe']
    test(
      'bits-' + driver,
      python,
      args: ['-B', files('bits.py'), glsl_lower, driver],
      suite: drivers_suite,
      timeout: 900,
    )
  endforeach

  rewritten = executable('rewritten', 'rewritten.c', dependencies: adapters_dep)

  # docs/conformance.md has the commands for the full runs.
  programs = shared_folder / 'corpus' / 'programs'
  foreach name, arguments : {
    'pairs-chromium': [files('pairs.py'), glsl_lower, 'links', programs, '--every=3'],
    'pairs-llvmpipe': [files('pairs.py'), glsl_lower, 'pictures', programs, '--every=4'],
    'compiled-llvmpipe': [files('compiled.py'), glsl_lower, 'llvmpipe', shared_folder / 'corpus', '--every=5'],
    'declared-chromium': [files('declared.py'), glsl_lower, 'chromium'],
    'declared-llvmpipe': [files('declared.py'), glsl_lower, 'llvmpipe'],
    'prepared-chromium': [files('prepared.py'), glsl_lower, 'chromium'],
    'prepared-llvmpipe': [files('prepared.py'), glsl_lower, 'llvmpipe'],
    'dumps-llvmpipe': [files('dumps.py'), glsl_lower, kernel_data],
    'primitives-llvmpipe': [files('primitives.py'), glsl_lower],
    'side-effects-interp': [files('side_effects.py'), rewritten, 'interp', '--count=40'],
    'side-effects-llvmpipe': [files('side_effects.py'), glsl_lower, 'llvmpipe', '--count=6'],
  }
    test(name, python, args: ['-B', arguments], suite: drivers_suite, timeout: 900)
  endforeach
endif

draw_libraries = [dependency('egl', required: false), dependency('opengl', required: false)]
if is_variable('glsl_lower') and adapters_dep.found() and draw_libraries[0].found() and draw_libraries[1].found()
  llvmpipe_draw = executable(
    'llvmpipe-draw',
    '../../bench/peers/llvmpipe_draw.c',
    dependencies: [draw_libraries, png, libm],
    override_options: test_options,
  )
  test(
    'pictures',
    python,
    args: ['-B', files('../pictures.py'), glsl_lower, llvmpipe_draw, all_targets, '--sizes=75x43', '--shrink=4'],
    suite: drivers_suite,
    timeout: 900,
  )
  test(
    'procedural-pictures',
    python,
    args: [
      ['-B', files('../pictures.py'), glsl_lower, llvmpipe_draw, '--sizes=75x43'],
      ['--folder', meson.project_source_root() / 'tests/data/fragments/procedural'],
      ['--targets=sse2,sse4.1,avx2', '--relaxed=sse2,sse4.1,avx2'],
    ],
    suite: drivers_suite,
    timeout: 900,
  )

  torus = '../../../examples/torus'
  torus_programs = [
    executable('torus-example', torus / 'torus.c', torus / 'draw.c', dependencies: [glsl_lower_dep, libm]),
    executable('torus-llvmpipe', torus / 'torus.c', 'torus_llvmpipe.c', dependencies: [draw_libraries, libm]),
  ]
  test(
    'torus',
    python,
    args: ['-B', files('../torus.py'), glsl_lower, torus_programs],
    suite: drivers_suite,
    timeout: 300,
  )
endif
