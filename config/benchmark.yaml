# The figures in docs/results.md: default SCIP takes 5–15 s on the first four families.
name: benchmark
time_limit: 600
shift: 1
seeds: {labels: 0, trials: [0], test: [101, 102]}

instances:
  train: 24
  validation: 12
  classifier_train: 12
  classifier_validation: 3
  test: 30
  large: 5
  policy: 36

families:
  gisp:
    small: {nodes: 88}
    large: {nodes: 110}
  sc:
    small: {rows: 500, columns: 1000, density: 0.05, max_cost: 100}
    large: {rows: 800}
  ca:
    small: {items: 132, bids: 660, add_item_probability: 0.65}
    large: {items: 175, bids: 875}
  mis:
    small: {nodes: 520, degree: 4}
    large: {nodes: 800}
  # The cuts table has 11 methods on 5 sets, and would take 8 core-hours at 5 s a solve.
  # So default SCIP takes 0.5–3 s on these.
  setpart:
    small: {customers: 45, routes: 900, extra_stops: 2, noise: 1}
    large: {customers: 50, routes: 1100}
    instances: {train: 16}
  knapsack:
    small: {items: 24, rows: 10, continuous: 5}
  lotsizing:
    small: {items: 5, periods: 12}
  general:
    small:
      gisp: {nodes: 64}
      sc: {rows: 200, columns: 300, density: 0.05, max_cost: 100}
      ca: {items: 62, bids: 310}
      mis: {nodes: 290, degree: 4}

backdoors:
  candidates: 10
  labelled: {train: 16, validation: 4}
  mcts: {evaluations: 150}

cuts: {bags: 20}

policy: {budget: 6m, cores: 1}

tables:
  policy:
    exclude: [setpart, knapsack, lotsizing, general]

methods:
  # Two updates an epoch, so 500 in all, as in paper.yaml.
  cl: {epochs: 250, batch_size: 8, positives: 3, negatives: 4}
  scorer: {epochs: 20, batch_size: 40}
  classifier: {epochs: 50}
  tabnet: {pretraining_epochs: 100, epochs: 100, learning_rate: 0.002}
  cut_ranking: {greedy_bags: 3}
  adaptive_cuts: {shares: [0.1, 0.3]}
