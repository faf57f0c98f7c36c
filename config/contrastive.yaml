# Goes after benchmark.yaml: the backdoor paper's methods and their controls, without `ranked`.
seeds: {test: [103, 104]}

tables:
  backdoors:
    methods: [reseeded, random, degree, scorer, scorer_cls, cl, cl_cls]
  generalisation:
    methods: [reseeded, random, degree, cl]
