unit_tests += {'core': files('api_test.cpp', 'tables_test.cpp', 'text_test.cpp', 'util_test.cpp')}
