cli_dep = dependency('', required: false)
png = dependency(
  'libpng',
  required: get_option('cli'),
  not_found_message: 'The command needs libpng (on Debian: libpng-dev).',
)
if not png.found()
  subdir_done()
endif

cli_sources = files(
  'arguments.c',
  'batch.c',
  'claims.c',
  'compile.c',
  'depfile.c',
  'files.c',
  'glsl.c',
  'help.c',
  'link.c',
  'message.c',
  'options.c',
  'output.c',
  'polyfill.c',
  'program.c',
  'report.c',
  'route.c',
  'stats.c',
  'temporary.c',
  'translate.c',
  'workers.c',
)
subdir('execute')
subdir('test')

# All of the command but its main, which a fuzzer replaces.
cli_libraries = [glsl_lower_dep, adapters_dep, simulator_dep, png, libm, threads]
cli_dep = declare_dependency(
  link_with: static_library(
    'cli',
    cli_sources,
    pipeline_sources,
    c_args: adapters_dep.found() ? ['-DGLL_WITH_ADAPTERS'] : [],
    include_directories: private_includes,
    dependencies: cli_libraries,
  ),
  include_directories: private_includes,
  dependencies: cli_libraries,
)
