unit_tests += {'pipeline': files('draw_test.cpp', 'tessellator_test.cpp') + pipeline_sources}
