# The layer needs Vulkan's headers, from 1.3.239 on, but not its loader.
vulkan_headers = dependency(
  'vulkan',
  version: '>= 1.3.239',
  required: get_option('vulkan_layer'),
  not_found_message: 'The Vulkan layer needs the Vulkan headers (on Debian: libvulkan-dev).',
)
if not vulkan_headers.found()
  subdir_done()
endif

# The core is linked in and hidden, so that it cannot disturb a program that has its own copy.
vulkan_layer = shared_library(
  'VkLayer_glsl_lower',
  'buffers.c',
  'code.c',
  'copies.c',
  'device.c',
  'entry.c',
  'feature_set.c',
  'instance.c',
  'modules.c',
  'objects.c',
  'pipelines.c',
  'queries.c',
  'support.c',
  'vertices.c',
  layer_report,
  dependencies: [core_internals, threads, vulkan_headers.partial_dependency(compile_args: true)],
  gnu_symbol_visibility: 'hidden',
  link_args: ['-Wl,--exclude-libs,ALL', '-Wl,--gc-sections'],
  install: true,
)

# The loader finds the library from the manifest's folder, so an installed tree can be moved. The
# manifest to install has another suffix here, or the loader would read both.
manifest_folder = get_option('datadir') / 'vulkan' / 'explicit_layer.d'
relative_path = 'import os, sys; print(os.path.relpath(*sys.argv[1:]))'
library_from_manifest = run_command(
  [find_program('python3'), '-c', relative_path],
  [get_option('prefix') / get_option('libdir'), get_option('prefix') / manifest_folder],
  check: true,
).stdout().strip()

vulkan_manifest = configure_file(
  input: 'manifest.json.in',
  output: 'VkLayer_glsl_lower.json',
  configuration: {'FOLDER': '.'},
)
install_data(
  configure_file(
    input: 'manifest.json.in',
    output: 'manifest.installed',
    configuration: {'FOLDER': library_from_manifest},
  ),
  rename: 'VkLayer_glsl_lower.json',
  install_dir: manifest_folder,
)
