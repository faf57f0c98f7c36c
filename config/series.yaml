# Five real recurring families, each solved to its own gap. You provide the folder `series`:
# docs/reproducing.md says what it holds, and whose data it is.
name: series
time_limit: 120
shift: 1

families:
  grid:
    path: series/grid/past
    test_path: series/grid/test
    goal: {gap: 1%}
  mat_rhs_bnd_obj_s1:
    path: series/mat_rhs_bnd_obj_s1/past
    test_path: series/mat_rhs_bnd_obj_s1/test
    goal: {gap: 1%}
  rhs_obj_s2:
    path: series/rhs_obj_s2/past
    test_path: series/rhs_obj_s2/test
    goal: {gap: 0.1%}
  rhs_s2:
    path: series/rhs_s2/past
    test_path: series/rhs_s2/test
    goal: {gap: 0.01%}
  obj_s2:
    path: series/obj_s2/past
    test_path: series/obj_s2/test
    goal: {gap: 0.01%}

policy: {solver: auto, budget: 20m, cores: 2}

tables:
  series:
    methods: [reseeded, last_solution, nearest_solution, policy_no_start, policy]
  policy: {families: []}
  backdoors: {families: []}
  generalisation: {families: []}
  ablation: {families: []}
  cuts: {families: []}
