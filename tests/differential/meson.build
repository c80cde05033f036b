# Seeded samples; docs/random-shaders.md has the commands for the full runs.
differential = executable(
  'differential',
  'compare.c',
  'generator/effects.c',
  'generator/expressions.c',
  'generator/formulas.c',
  'generator/grid.c',
  'generator/guards.c',
  'generator/lanes.c',
  'generator/lookups.c',
  'generator/prune.c',
  'generator/references.c',
  'generator/resources.c',
  'generator/shader.c',
  'generator/statements.c',
  'generator/types.c',
  'main.c',
  'memory.c',
  'numbers.c',
  'route.c',
  'textures.c',
  'trial.c',
  c_args: adapters_dep.found() ? ['-DGLL_HAS_ADAPTERS'] : [],
  dependencies: [core_internals, simulator_dep, adapters_dep],
)

share = get_option('b_sanitize') == 'none' ? 1 : 30
samples = {'passes': [600, []]}
foreach target : ['sse2', 'sse4.1', 'avx2', 'gfx6', 'gfx8', 'gfx9']
  samples += {target: [240, ['--target=' + target]]}
  samples += {target + '-relaxed': [240, ['--target=' + target, '--relaxed']]}
  samples += {target + '-four-registers': [90, ['--target=' + target, '--registers=4']]}
endforeach
samples += {'avx2-passes': [90, ['--target=avx2', '--passes=random']]}
samples += {'narrow': [150, ['--target=avx2', '--passes=int16,fp16']]}
samples += {'via-spirv': [300, ['--via=spirv']], 'via-spirv-valid': [60, ['--via=spirv,val']]}
if adapters_dep.found()
  samples += {'via-glsl': [150, ['--via=glsl']], 'via-optimiser': [30, ['--via=spirv,opt,glsl']]}
endif
# Add samples here. Those above keep their seeds, and on a few others spirv-opt itself is wrong.
samples += {'gfx9-passes': [150, ['--target=gfx9', '--passes=random']]}
foreach target : ['sse2', 'avx2']
  foreach vectors : ['1', '2', '4']
    name = '@0@-interleave-@1@'.format(target, vectors)
    options = ['--target=' + target, '--interleave=' + vectors]
    samples += {name: [90, options], name + '-four-registers': [60, options + ['--registers=4']]}
  endforeach
endforeach
first = 0
foreach name, sample : samples
  test(
    'random-' + name,
    differential,
    args: ['--seed=@0@'.format(first), '--count=@0@'.format(sample[0] / share), sample[1]],
    suite: 'differential',
    timeout: 1200,
  )
  first += sample[0]
endforeach

# Shrinking forks hundreds of times, which is slow under a sanitizer.
if share == 1
  test(
    'random-finds-faults',
    python,
    args: ['-B', files('finds_faults.py'), differential],
    suite: 'differential',
    timeout: 1200,
  )
endif
