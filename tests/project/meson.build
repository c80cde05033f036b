test(
  'layers',
  python,
  args: ['-B', files('layers.py'), meson.global_build_root()],
  suite: 'project',
  timeout: 300,
)
test('documents', python, args: files('documents.py'), suite: 'project', timeout: 300)
test('command', python, args: [files('command.py'), glsl_lower], suite: 'project', timeout: 300)
test(
  'pages',
  python,
  args: [files('pages.py'), glsl_lower, command_pages],
  suite: ['project', 'external'],
  timeout: 300,
)

# A sanitizer's run-time library and padding are not what users install.
if get_option('b_sanitize') == 'none'
  test(
    'install',
    python,
    args: [files('install.py'), meson.global_build_root()],
    suite: 'project',
    timeout: 300,
  )
  test(
    'packages',
    python,
    args: [files('packages.py'), meson.global_build_root()],
    suite: ['project', 'external'],
    timeout: 300,
  )
  test(
    'promises',
    python,
    args: [files('promises.py'), glsl_lower, core.get_shared_lib()],
    suite: 'project',
    timeout: 300,
  )
endif
