list_rules = executable('list-rules', 'list_rules.c', dependencies: core_internals)
test(
  'rule-proofs',
  python,
  args: ['-B', files('prove_rules.py'), list_rules, '--quick'],
  suite: ['prove', 'external'],
  timeout: 1800,
)
