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

backdoors:
  size: 8
  candidates: 6
  cap: 2
  mcts: {evaluations: 40}

methods:
  degree_all: {like: degree, size: all}
  cl: {epochs: 30, batch_size: 2, positives: 2, negatives: 3}
  scorer: {epochs: 15, batch_size: 12}
  classifier: {base: cl, epochs: 15}
  cl_cls: {like: classifier, base: cl}
  scorer_cls: {like: classifier, base: scorer}
  cl_sampling: {like: cl, candidates: sampling}
  scorer_sampling: {like: scorer, candidates: sampling}

variants: {}

tables:
  backdoors:
    methods: [reseeded, random, degree, degree_all, scorer, scorer_cls, cl, cl_cls, ranked]
  generalisation:
    split: large
    methods: [reseeded, random, degree, cl, ranked]
  ablation:
    families: [gisp, sc]
    methods: [reseeded, random, degree, scorer_sampling, scorer, cl_sampling, cl]

verdicts: [cl, ranked]
