"""From past instances to a policy: search settings, learn guidance, refine, and gate."""
