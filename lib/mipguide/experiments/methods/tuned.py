"""The solver with the settings that SMAC3 finds in the policy's budget."""

from mipguide.experiments.methods.policy import Fitted

METHOD = Fitted
