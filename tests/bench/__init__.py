"""Benchmarks: `make bench`, or `make bench ARGS=throughput` for one. See docs/performance.md."""
