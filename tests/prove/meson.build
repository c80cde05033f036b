# Each prover has two tests: that its record is whole, and a sample of its proofs.
prove = ['-B', files('prove.py'), '--build', meson.project_build_root()]

mpfr = dependency(
  'mpfr',
  required: get_option('tests'),
  not_found_message: 'The proofs need MPFR (on Debian: libmpfr-dev).',
)
if not mpfr.found()
  subdir_done()
endif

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

list_sequences = executable(
  'list-sequences',
  'passes/list_sequences.c',
  dependencies: core_internals,
)
test(
  'pass-record',
  python,
  args: [prove, '--prover=passes', '--check'],
  depends: list_sequences,
  suite: 'prove',
  timeout: 600,
)
test(
  'pass-proofs',
  python,
  args: [prove, '--prover=passes', '--sample'],
  depends: [list_sequences, references],
  suite: ['prove', 'external'],
  timeout: 1800,
)
test(
  'record-can-fail',
  python,
  args: ['-B', files('test_record.py'), meson.project_build_root()],
  depends: list_sequences,
  suite: 'prove',
  timeout: 600,
)
