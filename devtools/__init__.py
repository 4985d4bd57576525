"""What both the tests and the benchmarks need. Neither of those imports the other."""
