# The preloaded GL layer.
