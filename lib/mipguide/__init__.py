"""mipguide learns to make MIP solvers faster."""
