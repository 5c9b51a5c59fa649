"""Speed, measured against peers in one run. Start with `python -m benchmarks`."""
