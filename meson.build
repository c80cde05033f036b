project(
  'glsl-lower',
  'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: [
    'c_std=c11',
    'cpp_std=c++17',
    'warning_level=3',
    'optimization=2',
    'debug=false',
    'pkgconfig.relocatable=true',
  ],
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
# Results are the same on every host, so none computes in the x87's excess precision.
if host_machine.cpu_family() == 'x86'
  add_project_arguments('-msse2', '-mfpmath=sse', language: ['c', 'cpp'])
endif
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
talloc = dependency('talloc', not_found_message: 'Install talloc (on Debian: libtalloc-dev).')
spirv_headers = dependency(
  'SPIRV-Headers',
  not_found_message: 'Install the SPIR-V headers (on Debian: spirv-headers).',
)
add_project_dependencies(spirv_headers, language: 'c')
threads = dependency('threads')
runs_x86 = host_machine.cpu_family() == 'x86_64' and cc.sizeof('void *') == 8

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
  if not meson.is_cross_build()
    meson.override_find_program('glsl-lower', glsl_lower)
  endif
endif
subdir('packaging')

if get_option('tests').disable_auto_if(meson.is_subproject()).require(cli_dep.found()).allowed()
  subdir('tests')
  configure_file(
    input: 'tests/CTestTestfile.cmake.in',
    output: 'CTestTestfile.cmake',
    configuration: {'BUILD_ROOT': meson.global_build_root()},
  )
endif

# Each optional part: its option, whether it is built, and what it needs.
foreach name, part : {
  'The command': ['cli', cli_dep.found(), 'libpng (on Debian: libpng-dev)'],
  'GLSL input': ['adapters', adapters_dep.found(), 'C++ and glslang (glslang-dev, spirv-tools)'],
  'The GL layer': ['layer', is_variable('layer'), 'glibc and GL/glcorearb.h (libgl-dev)'],
  'The Vulkan layer': ['vulkan_layer', is_variable('vulkan_layer'), 'Vulkan 1.3.239 (libvulkan-dev)'],
}
  reason = get_option(part[0]).disabled() ? 'off' : 'off: it needs ' + part[2]
  summary(name, part[1] ? 'on' : reason, section: 'Parts')
endforeach
summary(
  'Running x86-64 code',
  runs_x86 ? 'on' : 'off: the target "host" is the interpreter',
  section: 'Parts',
)
