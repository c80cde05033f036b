# A project of its own, built as a user of the library would build it: against the installed
# library through pkg-config, or against a copy in subprojects/glsl-lower.
project('glsl-lower-examples', 'c', default_options: ['c_std=c11', 'warning_level=3'])

glsl_lower = dependency('glsl-lower')

foreach name : ['lower', 'custom_pass', 'driver', 'link', 'tiles']
  executable(name, name + '.c', dependencies: glsl_lower)
endforeach

libm = meson.get_compiler('c').find_library('m')
executable('torus-demo', 'torus/torus.c', 'torus/draw.c', dependencies: [glsl_lower, libm])
executable('scalar-gpu', 'gpu/compile.c', 'gpu/main.c', 'gpu/run.c', dependencies: [glsl_lower, libm])

hsa = meson.get_compiler('c').find_library('hsa-runtime64', has_headers: 'hsa/hsa.h', required: false)
if hsa.found()
  executable('hsa-launch', 'hsa/launch.c', dependencies: hsa)
endif

# The command reads GLSL only if it was built with the adapters.
command = find_program('glsl-lower', required: false)
if command.found() and dependency('glsl-lower-adapters', required: false).found()
  custom_target(
    input: 'shaders/dither.frag',
    output: '@PLAINNAME@.glsl',
    depfile: '@PLAINNAME@.d',
    command: [command, '--target=webgl2', '@INPUT@', '-o', '@OUTPUT@', '--depfile=@DEPFILE@'],
    build_by_default: true,
  )
endif
