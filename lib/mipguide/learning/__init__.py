"""What is learned about a problem: features, labels, networks and their training."""
