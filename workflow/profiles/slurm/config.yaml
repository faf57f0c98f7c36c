# See docs/clusters.md. Each rule states its own memory and time, and asks for more on a retry.
executor: slurm
jobs: 500
local-cores: 2
retries: 2
keep-going: true
latency-wait: 60
# Works without SLURM's accounting.
slurm-status-command: squeue
slurm-no-account: true
default-resources:
  # Two timed solves on the threads of one core would slow each other down.
  slurm_extra: "'--threads-per-core=1'"
