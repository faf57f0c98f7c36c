"""What the commands `fit` and `solve` do, as `mipguide.fit` and `mipguide.solve`."""
