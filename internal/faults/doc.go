// Package faults holds the fault suite, which runs on Linux: the real binary
// and a real browser meet a seeded fault at a seeded moment. CONTRIBUTING.md says how to run it.
package faults
