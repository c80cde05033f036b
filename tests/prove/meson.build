if is_variable('glsl_lower')
  prover = ['-B', files('prove.py'), '--build', meson.project_build_root()]
  test('proof-coverage', python, args: [prover, '--coverage'], depends: glsl_lower, suite: 'prove')
  test(
    'proofs',
    python,
    args: [prover, '--quick'],
    depends: glsl_lower,
    suite: ['prove', 'external'],
    timeout: 1800,
  )
endif

mpfr = dependency('mpfr', required: get_option('tests'))
if mpfr.found()
  references = executable(
    'check-references',
    'references/bounded.c',
    'references/exact.c',
    'references/lowered.c',
    'references/main.c',
    'references/operands.c',
    dependencies: [core_internals, mpfr],
  )
  test(
    'references',
    references,
    args: get_option('b_sanitize') == 'none' ? [] : ['-n', '16', '-c', '1'],
    suite: 'prove',
    timeout: 900,
  )
endif
