simulator_dep = dependency('', required: false)
