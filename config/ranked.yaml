# Goes after another config: `ranked` and its controls alone, which need no searches.
tables:
  backdoors:
    methods: [reseeded, random, degree, degree_all, ranked]
