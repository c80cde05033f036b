# Results that others defined, on every target that runs. Each script also takes the whole of its
# data: see docs/conformance.md.
if not adapters_dep.found()
  subdir_done()
endif

targets = ['interp', 'sse2', 'sse4.1', 'avx2', 'gfx6', 'gfx8', 'gfx9']
sanitized = get_option('b_sanitize') != 'none'
all_targets = '--targets=' + (sanitized ? 'interp,host,gfx9' : ','.join(targets))

# Each row has a run's options, and how sparsely it takes the tests. The runs take turns at them.
# The shared corpus has some that are newer than Debian's.
corpus = shared_folder / 'corpus' / 'piglit'
piglit_runs = {
  'host': [['--sample'], 1],
  'interp': [['--sample', '--targets=interp'], 6],
  'exact': [['--sample', '--passes=exact'], 6],
  'interleaved': [['--sample', '--interleave=4'], 24],
  'gfx9': [['--sample', '--targets=gfx9'], 12],
  'other-targets': [['--sample', '--targets=sse2,sse4.1,gfx6,gfx8'], 48],
  'falsified': [['--sample', '--falsify'], 6],
  'corpus': [[corpus], 1],
  'patched': [['--sample', '--route=patched'], 8],
  'structural': [[corpus, '--passes=matrices,scalarize,split,indices,jumps,flatten,unroll'], 4],
  'written-as-spirv': [['--sample', '--route=written-as-spirv'], 8],
  'written-as-glsl': [['--sample', '--route=written-as-glsl'], 8],
}
turn = 0
foreach name, row : piglit_runs
  turn += 1
  every = sanitized ? 30 + 10 * row[1] : row[1]
  share = ['--every=@0@'.format(every), '--first=@0@'.format(turn), '--threads=1']
  test(
    'piglit-' + name,
    python,
    args: ['-B', files('piglit.py'), glsl_lower, row[0], share],
    suite: 'conformance',
    timeout: 1200,
  )
endforeach

kernel_data = executable('kernel-data', 'kernel_data.c')
scripts = {
  'edge-cases': [files('edge_cases.py'), glsl_lower, all_targets],
  'kernels': [files('kernels.py'), glsl_lower, kernel_data, all_targets, '--count=301'],
  'shapes': [files('shapes.py'), glsl_lower, shared_folder / 'corpus', '--every=@0@'.format(sanitized ? 115 : 23)],
  'coverage': [files('coverage.py'), glsl_lower, shared_folder / 'corpus', '--targets=avx2,gfx9', '--every=@0@'.format(sanitized ? 10 : 1)],
  'link-errors': [files('link_errors.py'), glsl_lower],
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
