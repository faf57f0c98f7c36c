"""Timed solves: the ledger, trials of guidance, and the statistics of a speed-up."""
