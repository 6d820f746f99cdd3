"""The panels. Each reads the workbench, and none imports another."""
