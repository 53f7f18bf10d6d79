"""Drives the real belay, and the real things around it, for tests, benchmarks and screenshots."""
