"""Start solutions, predicted from those of past instances."""
