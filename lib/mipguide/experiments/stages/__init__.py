"""What each rule runs: files in, files out. `__main__` calls a stage as MODULE.FUNCTION."""
