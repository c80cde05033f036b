# The importer and the patcher against Khronos's tools, SwiftShader and values computed in Python.
# docs/conformance.md has the commands for the full-size runs.
sanitized = get_option('b_sanitize') != 'none'

spirv_scripts = {
  'spirv-control-flow': [files('control_flow.py'), glsl_lower, '--seeds=3'],
  'spirv-features': [files('features.py'), glsl_lower],
  'spirv-layouts': [files('layouts.py'), glsl_lower, '--seeds=4'],
  'spirv-meanings': [files('meanings.py'), glsl_lower],
}
if adapters_dep.found()
  spirv_scripts += {
    'spirv-corpus': [
      files('corpus.py'),
      glsl_lower,
      shared_folder / 'corpus',
      sanitized ? '--every=60' : '--every=8',
    ],
    'spirv-written': [
      files('written.py'),
      glsl_lower,
      shared_folder / 'corpus',
      sanitized ? '--every=50' : '--every=8',
    ],
  }
endif
foreach name, arguments : spirv_scripts
  test(name, python, args: ['-B', arguments], suite: 'conformance', timeout: 1200)
endforeach

vulkan = dependency('vulkan', required: false)
if vulkan.found()
  vulkan_run = executable(
    'vulkan-run',
    files('../../bench/peers/lavapipe_run.c'),
    dependencies: [vulkan, libm],
    override_options: ['c_std=gnu11', 'warning_level=1'],
  )
  test(
    'spirv-swiftshader',
    python,
    args: ['-B', files('swiftshader.py'), glsl_lower, vulkan_run, '--count=1024'],
    suite: ['conformance', 'external'],
    timeout: 1200,
  )
  vulkan_dispatch = executable(
    'vulkan-dispatch',
    'dispatch.c',
    dependencies: [vulkan, libm],
    override_options: ['c_std=gnu11', 'warning_level=1'],
  )
  test(
    'spirv-wide',
    python,
    args: ['-B', files('wide.py'), glsl_lower, vulkan_dispatch],
    suite: ['conformance', 'external'],
    timeout: 1200,
  )
  if adapters_dep.found()
    test(
      'spirv-narrow',
      python,
      args: [
        '-B',
        files('narrow.py'),
        glsl_lower,
        vulkan_dispatch,
        shared_folder / 'corpus',
        '--every=9',
      ],
      suite: ['conformance', 'external'],
      timeout: 1200,
    )
  endif
endif
