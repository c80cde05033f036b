# Quads and subgroups, against their definitions: see docs/subgroups.md.
if not adapters_dep.found()
  subdir_done()
endif

foreach name : ['quads', 'subgroups']
  test(
    name,
    python,
    args: ['-B', files(name + '.py'), glsl_lower, all_targets.replace('host', 'avx2')],
    suite: 'conformance',
    timeout: 1200,
  )
endforeach
if is_variable('vulkan_run')
  test(
    'subgroups-lavapipe',
    python,
    args: ['-B', files('subgroups.py'), glsl_lower, '--vulkan', vulkan_run, '--types=uint'],
    suite: ['conformance', 'external'],
    timeout: 1200,
  )
endif
