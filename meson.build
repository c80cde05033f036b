project(
  'glsl-lower',
  'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=3', 'optimization=2', 'debug=false'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_POSIX_C_SOURCE=200809L',
  '-DGLL_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow',
  '-Wvla',
  '-Wmissing-prototypes',
  '-ffp-contract=off',
  '-fno-math-errno',
  # A driver that links the archive can drop what it does not call, and tests/project/circles.py
  # can tell what calls what.
  '-ffunction-sections',
  '-fdata-sections',
  language: 'c',
)
if get_option('b_sanitize').contains('address')
  add_project_arguments('-DGLL_ALLOCATE_SINGLY', language: 'c')
endif
if get_option('fuzzers')
  # Tracing comparisons would take half of the time, and the seeds already hold the keywords.
  add_project_arguments(
    '-fsanitize=fuzzer-no-link',
    '-fno-sanitize-coverage=trace-cmp,stack-depth',
    language: 'c',
  )
endif

public_includes = include_directories('include')
private_includes = include_directories('include', 'src')
libm = cc.find_library('m')
talloc = dependency('talloc')
threads = dependency('threads')

subdir('src')

# Declared here, so that it lands at the top of the build folder.
if cli_dep.found()
  glsl_lower = executable(
    'glsl-lower',
    'src/cli/main.c',
    dependencies: cli_dep,
    install: true,
    install_rpath: '$ORIGIN' / '..' / get_option('libdir'),
  )
  install_man('docs/glsl-lower.1')
endif

if get_option('tests').disable_auto_if(meson.is_subproject()).require(cli_dep.found()).allowed()
  subdir('tests')
  configure_file(
    input: 'tests/CTestTestfile.cmake.in',
    output: 'CTestTestfile.cmake',
    configuration: {'BUILD_ROOT': meson.global_build_root()},
  )
endif
