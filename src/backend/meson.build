core_sources += files(
)
subdir('dag')
subdir('mir')
subdir('x86')
subdir('amdgpu')
