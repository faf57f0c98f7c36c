# The quick experiment, and the defaults for every other config. See README.md in this folder.
# It is a first look at every stage: too small for its figures to mean much.
name: quick
seed: 0
solver: scip
time_limit: 60
shift: 0.1
seeds: {labels: 0, trials: [0], test: [101]}

instances:
  train: 4
  validation: 2
  classifier_train: 2
  classifier_validation: 1
  test: 5
  large: 2
  policy: 14

families:
  gisp:
    small: {nodes: 50}
    large: {nodes: 58}
  sc:
    small: {rows: 100, columns: 50, density: 0.15, max_cost: 1}
    large: {rows: 130}
  ca:
    small: {items: 35, bids: 130, add_item_probability: 0.9}
    large: {items: 40, bids: 150}
  mis:
    small: {nodes: 75, degree: 10}
    large: {nodes: 90}
  setpart:
    small: {customers: 32, routes: 250, extra_stops: 1, noise: 0.6}
    large: {customers: 36, routes: 300}
  knapsack:
    small: {items: 18, rows: 8, continuous: 2}
  lotsizing:
    small: {items: 3, periods: 8}
  general:
    small:
      gisp: {nodes: 35}
      sc: {rows: 80, columns: 40, density: 0.15, max_cost: 1}
      ca: {items: 30, bids: 120}
      mis: {nodes: 50, degree: 8}
  weekly_plan:
    generator: lotsizing
    small: {items: 8, periods: 12}
    goal: {time_limit: 0.3}
    instances: {train: 0, validation: 0, classifier_train: 0, classifier_validation: 0, policy: 18}

backdoors:
  size: 8
  candidates: 6
  cap: 2
  mcts: {evaluations: 40}

cuts:
  solver: null
  train_on: setpart
  bags: 12
  cap: 3

policy:
  solver: null
  budget: 40s
  cores: 1

methods:
  degree_all: {like: degree, size: all}
  cl: {epochs: 30, batch_size: 2, positives: 2, negatives: 3}
  scorer: {epochs: 15, batch_size: 12}
  classifier: {base: cl, epochs: 15}
  cl_cls: {like: classifier, base: cl}
  scorer_cls: {like: classifier, base: scorer}
  cl_sampling: {like: cl, candidates: sampling}
  scorer_sampling: {like: scorer, candidates: sampling}
  tabnet: {pretraining_epochs: 40, epochs: 40, learning_rate: 0.005}
  tabnet_no_pretraining: {like: tabnet, pretraining_epochs: 0}
  cut_ranking: {greedy_bags: 4}
  violation: {kind: cut_rule, feature: violation}
  distance: {kind: cut_rule, feature: distance}
  parallelism: {kind: cut_rule, feature: parallelism}
  all_cuts: {kind: random_cuts, share: 1}
  policy_no_settings: {kind: policy, without: [settings, dive, start]}
  policy_no_start: {kind: policy, without: [start]}
  last_solution: {kind: past_solution, which: last}
  nearest_solution: {kind: past_solution, which: nearest}
  policy_no_priorities: {kind: policy, without: [priorities]}
  policy_no_cuts: {kind: policy, without: [cuts]}
  policy_random: {kind: policy, random_priorities: 8}

variants: {}

tables:
  series:
    methods: [reseeded, policy]
  policy:
    splits: [test, large]
    exclude: [sc, mis, setpart, knapsack, lotsizing, general]
    methods: [reseeded, preset, tuned, policy_random, policy_no_settings, policy_no_priorities,
              policy_no_cuts, policy]
    on_large: [policy]
    rival: tuned
  backdoors:
    exclude: &cut_families [setpart, knapsack, lotsizing, general]
    methods: [reseeded, random, degree, degree_all, scorer, scorer_cls, cl, cl_cls, ranked]
  generalisation:
    splits: [large]
    exclude: *cut_families
    methods: [reseeded, random, degree, cl, ranked]
  ablation:
    families: [gisp, sc]
    methods: [reseeded, random, degree, scorer_sampling, scorer, cl_sampling, cl]
  cuts:
    splits: [test, large]
    exclude: [gisp, sc, ca, mis]
    methods: [reseeded, random_cuts, all_cuts, violation, distance, parallelism, cut_ranking,
              tabnet_no_pretraining, tabnet, adaptive_cuts]

verdicts: [policy, cl, ranked, tabnet, adaptive_cuts]
