# A prover's folder adds two tests, as below: that its record is whole, and a sample of its proofs.
prove = ['-B', files('prove.py'), '--build', meson.project_build_root()]

if is_variable('glsl_lower')
  test(
    'pass-record',
    python,
    args: [prove, '--prover=passes', '--check'],
    depends: glsl_lower,
    suite: 'prove',
    timeout: 1800,
  )
  test(
    'pass-proofs',
    python,
    args: [prove, '--prover=passes', '--sample'],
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
