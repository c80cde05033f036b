unit_tests += {'dag_rules': files('rules_test.cpp')}
if adapters_dep.found()
  unit_tests += {'dag': files('dag_test.cpp')}
endif
