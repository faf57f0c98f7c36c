# Snakemake finds this through the link `profiles` beside the Snakefile, and applies it to every run.
rerun-incomplete: true
# The default scheduler solves a MIP before each job, on the cores that are being timed.
scheduler: greedy
# Not `code`: a rule's `version` param says when a change to it makes old results wrong.
rerun-triggers: [mtime, params, input, software-env]
