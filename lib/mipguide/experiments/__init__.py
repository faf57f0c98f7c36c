"""The papers' experiments and the comparisons of policies. The product imports nothing here."""
