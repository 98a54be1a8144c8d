# A project with no processes, whose schema has only what is always there.
settings: {}
