# The Vulkan layer, under programs that know nothing of it. docs/conformance.md has the full runs.
if not is_variable('vulkan_layer') or not vulkan.found()
  subdir_done()
endif

vulkan_host = executable(
  'vulkan-host',
  'compute.c',
  'draw.c',
  'host.c',
  'queries.c',
  include_directories: private_includes,
  dependencies: [vulkan, threads],
  override_options: test_options,
)

layer_checks = {
  'features': [vulkan_host],
  'compute': [vulkan_host],
  'pictures': [vulkan_host],
  'recent': [vulkan_host],
  'threads': [vulkan_host],
  'kernels': [vulkan_run, 'hash64'],
  'fft': [files('../../bench/peers/fft64.cpp'), '16'],
}
foreach name, arguments : layer_checks
  test(
    'vulkan-' + name,
    python,
    args: ['-B', files('layer.py'), name, vulkan_manifest, arguments],
    depends: vulkan_layer,
    # The sanitizers run what is not external.
    suite: name == 'threads' ? ['drivers'] : ['drivers', 'external'],
    timeout: 900,
  )
endforeach
