# Goes after benchmark.yaml: the cut paper's table on its own solver, where CBC takes 0.4–2 s.
name: cbc
cuts: {solver: cbc}

families:
  setpart:
    small: {customers: 34, routes: 500}
    large: {customers: 37, routes: 600}
    instances: {validation: 6}
  knapsack: {}
  lotsizing:
    small: {items: 4, periods: 10}
  general:
    small:
      gisp: {nodes: 40}
      ca: {items: 45, bids: 200}
      mis: {nodes: 200}

tables:
  cuts:
    methods: [reseeded, random_cuts, violation, distance, parallelism, cut_ranking,
              tabnet_no_pretraining, tabnet]
