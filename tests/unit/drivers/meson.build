gpu_sources = files('../../../examples/gpu/compile.c', '../../../examples/gpu/run.c')
unit_tests += {'drivers': files('edits_test.cpp', 'gpu_test.cpp', 'lacks_test.cpp') + gpu_sources}
