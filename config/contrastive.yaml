# Goes after benchmark.yaml: the backdoor paper's methods, without the controls that ranked.yaml times.
seeds: {test: [103, 104]}

tables:
  backdoors:
    methods: [scorer, scorer_cls, cl, cl_cls]
  generalisation:
    methods: [cl]
  ablation:
    methods: [scorer_sampling, scorer, cl_sampling, cl]
