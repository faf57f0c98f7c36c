# Given after series.yaml: eight real families, each for the best solution within 10 s.
name: series_in_time
shift: 0.01

families:
  grid:
    path: series/grid/past
    test_path: series/grid/test
    goal: {time_limit: 10}
  mat_rhs_bnd_obj_s1:
    path: series/mat_rhs_bnd_obj_s1/past
    test_path: series/mat_rhs_bnd_obj_s1/test
    goal: {time_limit: 10}
  rhs_obj_s2:
    path: series/rhs_obj_s2/past
    test_path: series/rhs_obj_s2/test
    goal: {time_limit: 10}
  rhs_s2:
    path: series/rhs_s2/past
    test_path: series/rhs_s2/test
    goal: {time_limit: 10}
  obj_s2:
    path: series/obj_s2/past
    test_path: series/obj_s2/test
    goal: {time_limit: 10}
  rhs_s1:
    path: series/rhs_s1/past
    test_path: series/rhs_s1/test
    goal: {time_limit: 10}
  bnd_s1:
    path: series/bnd_s1/past
    test_path: series/bnd_s1/test
    goal: {time_limit: 10}
  bnd_s2:
    path: series/bnd_s2/past
    test_path: series/bnd_s2/test
    goal: {time_limit: 10}

policy: {budget: 10m}
