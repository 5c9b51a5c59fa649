"""The files that graphs come in, other than our own YAML. Each reader fills a `GraphBuilder`."""
