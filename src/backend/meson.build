core_sources += files(
  'backend.c',
)
subdir('dag')
subdir('mir')
subdir('x86')
subdir('amdgpu')
