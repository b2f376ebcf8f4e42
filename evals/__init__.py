"""The script runner and the benchmarks."""
