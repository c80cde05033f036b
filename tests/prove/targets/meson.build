list_rows = executable('list-rows', 'list_rows.c', dependencies: core_internals)
test(
  'target-record',
  python,
  args: [prove, '--prover=targets', '--check'],
  depends: [list_rows, glsl_lower],
  suite: 'prove',
  timeout: 600,
)
test(
  'target-proofs',
  python,
  args: [prove, '--prover=targets', '--sample'],
  depends: [list_rows, glsl_lower],
  suite: ['prove', 'external'],
  timeout: 1800,
)
