cores: all
rerun-incomplete: true
# The default scheduler solves a MIP before each job, on the cores that are being timed.
scheduler: greedy
