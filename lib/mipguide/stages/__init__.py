"""What each rule runs: files in, files out. `python -m mipguide.stages MODULE.FUNCTION ...`."""
