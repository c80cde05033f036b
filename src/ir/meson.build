core_sources += files(
)
subdir('interface')
subdir('interpret')
