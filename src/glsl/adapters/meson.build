adapters_dep = dependency('', required: false)
