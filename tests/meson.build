if not add_languages('cpp', required: get_option('tests'), native: false)
  subdir_done()
endif
gtest = dependency(
  'gtest',
  required: get_option('tests'),
  not_found_message: 'The tests need GoogleTest (on Debian: libgtest-dev).',
)
if not gtest.found()
  subdir_done()
endif

python = find_program('python3')
shared_folder = meson.project_source_root() / '..' / 'shared'

# Test code is built without optimisation, which would cost more time than it saves.
test_options = ['optimization=0', 'warning_level=1']
test_arguments = [
  '-DGLL_SOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
  '-DGLL_BUILD_FOLDER="@0@"'.format(meson.project_build_root()),
]

subdir('support')
subdir('unit')
subdir('differential')
subdir('golden')
subdir('prove')
subdir('prove/rules')
subdir('prove/targets')
subdir('bench')
subdir('conformance')
subdir('conformance/spirv')
subdir('conformance/lanes')
subdir('conformance/amdgpu')
subdir('conformance/drivers')
subdir('conformance/vulkan')
subdir('regression')
subdir('fuzz')
subdir('hardening')
subdir('project')
