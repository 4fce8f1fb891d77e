# The commands, the jet solver and the examples.
