support_sources = files(
  'main.cpp',
  'support.cpp',
)

# A test program depends on this, and has no main of its own.
test_support = declare_dependency(
  link_with: static_library(
    'test-support',
    support_sources,
    cpp_args: test_arguments,
    include_directories: include_directories('..'),
    dependencies: [core_internals, gtest],
    override_options: test_options,
  ),
  compile_args: test_arguments,
  include_directories: include_directories('..'),
  dependencies: [core_internals, gtest, threads],
)
