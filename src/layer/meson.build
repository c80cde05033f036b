layer_report = files('report.c')
subdir('vulkan')

gl_layer_wanted = get_option('layer').require(
  cc.has_header('GL/glcorearb.h') and cc.has_function('dlvsym', dependencies: dependency('dl')),
  error_message: 'the GL layer needs glibc and GL/glcorearb.h (on Debian: libgl-dev)',
)
if not gl_layer_wanted.allowed()
  subdir_done()
endif

# The core is linked in and hidden, so that LD_PRELOAD needs no search path and cannot disturb a
# program that has its own copy.
layer = shared_library(
  'glsl-lower-gl',
  'gl/drivers.c',
  'gl/extensions.c',
  'gl/fallback.c',
  'gl/hooks.c',
  'gl/sources.c',
  layer_report,
  # Our dlsym must end in a jump to the system's, which only optimised, uninstrumented code does.
  c_args: ['-O2', '-fno-sanitize=all'],
  dependencies: [core_internals, threads, dependency('dl')],
  gnu_symbol_visibility: 'hidden',
  link_args: ['-Wl,--exclude-libs,ALL', '-Wl,-Bsymbolic-functions'],
  install: true,
)
