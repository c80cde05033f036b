# Results that others defined, on every target that runs. Each script also takes the whole of its
# data: see docs/testing-shaders.md.
if not adapters_dep.found()
  subdir_done()
endif

targets = ['interp', 'sse2', 'sse4.1', 'avx2', 'gfx6', 'gfx8', 'gfx9']
sanitized = get_option('b_sanitize') != 'none'
all_targets = '--targets=' + (sanitized ? 'interp,host,gfx9' : ','.join(targets))

piglit = [files('piglit.py'), glsl_lower, shared_folder / 'corpus' / 'piglit']
piglit_runs = {
  'piglit-falsified': ['--falsify', '--every=@0@'.format(sanitized ? 100 : 10)],
  'piglit-patched': ['--passes=exact', '--via-spirv', '--every=@0@'.format(sanitized ? 20 : 1)],
}
structural = '--passes=matrices,scalarize,split,indices,jumps,flatten,unroll'
piglit_runs += {'piglit-structural': [structural, '--every=@0@'.format(sanitized ? 60 : 2)]}
foreach writer : ['spirv', 'glsl']
  turn = ['--every=@0@'.format(sanitized ? 60 : 4), '--first=@0@'.format(writer == 'glsl' ? 1 : 0)]
  piglit_runs += {'piglit-written-as-' + writer: ['--via-writer=' + writer] + turn}
endforeach
foreach target : targets
  foreach way, options : {'': [], '-exact': ['--passes=exact']}
    # Most of a run's time is glslang's, so other targets take turns at the tests.
    every = (target == 'interp' ? 1 : 3) * (sanitized ? 20 : 1)
    turn = ['--every=@0@'.format(every), '--first=@0@'.format(piglit_runs.keys().length())]
    piglit_runs += {'piglit-' + target + way: ['--targets=' + target] + turn + options}
  endforeach
endforeach
foreach name, options : piglit_runs
  test(name, python, args: ['-B', piglit, options], suite: 'conformance', timeout: 1200)
endforeach

kernel_data = executable('kernel-data', 'kernel_data.c')
scripts = {
  'edge-cases': [files('edge_cases.py'), glsl_lower, all_targets],
  'kernels': [files('kernels.py'), glsl_lower, kernel_data, all_targets, '--count=301'],
  'shapes': [files('shapes.py'), glsl_lower, shared_folder / 'corpus', '--every=@0@'.format(sanitized ? 115 : 23)],
  'coverage': [files('coverage.py'), glsl_lower, shared_folder / 'corpus', '--targets=avx2,gfx9', '--every=@0@'.format(sanitized ? 10 : 1)],
  'resources': [files('resources.py'), glsl_lower, all_targets],
  'subcommands': [files('subcommands.py'), glsl_lower],
  'texture-options': [files('texture_options.py'), glsl_lower],
}
foreach name, arguments : scripts
  test(name, python, args: ['-B', arguments], suite: 'conformance', timeout: 1200)
endforeach

execution_test = executable(
  'execution_test',
  'execution_test.cpp',
  cpp_args: '-DGLL_TARGETS="@0@"'.format('","'.join(targets)),
  dependencies: [test_support, adapters_dep, simulator_dep],
  override_options: test_options,
)
test('execution', execution_test, suite: 'conformance', timeout: 600)

subdir('textures')
subdir('tiles')
