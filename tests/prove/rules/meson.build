list_rules = executable('list-rules', 'list_rules.c', dependencies: core_internals)
test(
  'rule-record',
  python,
  args: [prove, '--prover=rules', '--check'],
  depends: list_rules,
  suite: 'prove',
  timeout: 600,
)
test(
  'rule-proofs',
  python,
  args: [prove, '--prover=rules', '--sample'],
  depends: list_rules,
  suite: ['prove', 'external'],
  timeout: 1800,
)
