# The backdoor paper's sizes, counts, budgets and hyperparameters. It needs a cluster, and a full
# Gurobi licence or `--config solver=scip`.
name: paper
solver: gurobi
time_limit: 36000  # the paper solves to optimality; this is ten times its slowest mean
shift: 10
seeds: {labels: 0, trials: [0], test: [101]}

instances:
  train: 160
  validation: 40
  classifier_train: 160
  classifier_validation: 40
  test: 100
  large: 100

families:
  gisp:
    small: {nodes: 150}
    large: {nodes: 175}
  sc:
    small: {rows: 1200, columns: 1000, density: 0.05, max_cost: 100}
    large: {rows: 1500}
  ca:
    small: {items: 150, bids: 750, add_item_probability: 0.9}
    large: {items: 200, bids: 1000}
  mis:
    # As in the paper's text. For the rows of its Table 1 instead, see docs/instances.md.
    small: {nodes: 1250, degree: 4, graph: erdos_renyi, merge_cliques: false}
    large: {nodes: 1500}

backdoors:
  size: 8
  candidates: 50
  cap: 3
  mcts: {evaluations: null, seconds: 18000, workers: 10}

methods:
  cl:
    temperature: 0.07
    positives: 5
    negatives: 5
    negative_rule: overlap
    epochs: 100
    batch_size: 32
    learning_rate: 0.0005
    weight_decay: 0.01
  scorer: {samples: 50, margin: 0.1, epochs: 100, batch_size: 128, learning_rate: 0.005}
  classifier: {epochs: 100, batch_size: 128, learning_rate: 0.005}
