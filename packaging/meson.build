# What other programs read about an installed copy: CMake's package, the manual page, and the
# shells' completion.
libdir = get_option('libdir')
prefix_from_libdir = get_option('prefix')
if not import('fs').is_absolute(libdir)
  prefix_from_libdir = '.'
  foreach folder : libdir.split('/')
    prefix_from_libdir = prefix_from_libdir / '..'
  endforeach
endif

cmake_folder = libdir / 'cmake' / 'glsl-lower'
foreach name : ['glsl-lower-config.cmake', 'glsl-lower-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: {
      'VERSION': meson.project_version(),
      'MAJOR': meson.project_version().split('.')[0],
      'POINTER_BYTES': cc.sizeof('void *'),
      'PREFIX_FROM_LIBDIR': prefix_from_libdir,
      'BINDIR': get_option('bindir'),
      'INCLUDEDIR': get_option('includedir'),
    },
    install_dir: cmake_folder,
  )
endforeach
install_data('glsl-lower-shaders.cmake', install_dir: cmake_folder)

if not cli_dep.found()
  subdir_done()
endif

# They are made from the sources, since the command of a cross build cannot run here.
data = get_option('datadir')
command_pages = custom_target(
  input: ['glsl-lower.1.in', 'completion.bash.in'],
  output: ['glsl-lower.1', 'glsl-lower.bash', '_glsl-lower', 'glsl-lower.fish'],
  depfile: 'pages.d',
  command: [find_program('describe_command.py'), meson.project_version(), '@OUTDIR@', '@DEPFILE@'],
  install: true,
  install_dir: [
    get_option('mandir') / 'man1',
    data / 'bash-completion' / 'completions',
    data / 'zsh' / 'site-functions',
    data / 'fish' / 'vendor_completions.d',
  ],
)
