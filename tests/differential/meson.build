# Seeded samples; docs/random-shaders.md has the commands for the full runs.
differential = executable(
  'differential',
  'compare.c',
  'generator/effects.c',
  'generator/expressions.c',
  'generator/guards.c',
  'generator/prune.c',
  'generator/references.c',
  'generator/shader.c',
  'generator/statements.c',
  'generator/types.c',
  'main.c',
  'numbers.c',
  'trial.c',
  dependencies: [core_internals, simulator_dep],
)
