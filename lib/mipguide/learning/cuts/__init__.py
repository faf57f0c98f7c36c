"""Semi-supervised cut selection (Sun and Choudhury): which of the root's cuts to add."""
