# Goes after benchmark.yaml: fits of 15 minutes on families that no preset was chosen on.
name: unseen
seed: 1
policy: {budget: 15m, cores: 2}
tables:
  policy:
    splits: [test]
    exclude: [gisp, sc, ca, mis, general]
    methods: [reseeded, policy]
    rival: null
