"""What everything runs on: atomic files, HDF5, processes, checkpoints, progress and pages."""
