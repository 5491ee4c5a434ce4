"""Trains the network that refines flow. docs/learned.md is the manual."""
