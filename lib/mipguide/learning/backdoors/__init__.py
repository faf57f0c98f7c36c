"""Branching backdoors (Cai, Huang and Dilkina): finding them, and learning to predict them."""
