unit_tests += {'dag_rules': files('rules_test.cpp')}
unit_tests += {'dag_validator': files('validate_test.cpp')}
if adapters_dep.found()
  unit_tests += {'dag': files('dag_test.cpp')}
  unit_tests += {'special_values': files('special_values_test.cpp')}
endif
