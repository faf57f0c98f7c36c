# The papers' sizes, counts, budgets and hyperparameters. It needs a cluster and, for the backdoors,
# a full Gurobi licence or `--config solver=scip`.
name: paper
solver: gurobi
time_limit: 36000  # the paper solves to optimality; this is ten times its slowest mean
shift: 10
seeds: {labels: 0, trials: [0], test: [101]}

instances:
  train: 160
  validation: 40
  classifier_train: 160
  classifier_validation: 40
  test: 100
  large: 100
  policy: 0  # no part of either paper

families:
  gisp:
    small: {nodes: 150}
    large: {nodes: 175}
  sc:
    small: {rows: 1200, columns: 1000, density: 0.05, max_cost: 100}
    large: {rows: 1500}
  ca:
    small: {items: 150, bids: 750, add_item_probability: 0.9}
    large: {items: 200, bids: 1000}
  mis:
    # As in the paper's text. For the rows of its Table 1 instead, see docs/instances.md.
    small: {nodes: 1250, degree: 4, graph: erdos_renyi, merge_cliques: false}
    large: {nodes: 1500}
  knapsack:
    small: {items: 250, continuous: 20, rows: 75}
    instances: {test: 50}
  lotsizing:
    small: {items: 12, periods: 30}
    instances: {test: 50}
  # The names come from scripts/choose_miplib.py; docs/cuts.md gives its rule.
  setpart:
    miplib:
      train: [10teams, acc-tight2, acc-tight4, acc-tight5, aflow30a, aflow40b, air03, air04, air05,
        assign1-5-8, bab5, brazil3, comp21-2idx, decomp1, decomp2, dsbmip, dws008-01,
        fastxgemm-n2r6s0t2, fastxgemm-n2r7s4t1, fiber, graphdraw-domain, graphdraw-gemcutter, irp,
        mcsched, misc07, mitre, mod010, momentum1, neos-1067731, neos-1354092, neos-1456979,
        neos-3045796-mogo, neos-3226448-wkra, neos-4333596-skien, neos-4359986-taipa,
        neos-4736745-arroux, neos-4738912-atrato, neos-480878, neos-5013590-toitoi, neos-503737,
        neos-5125849-lopori, neos-5140963-mincio, neos-5178119-nalagi, neos-578379, neos-595904,
        neos-631517, neos-686190, neos-738098, neos-824661, neos-911970, neos-913984, neos2,
        opt1217, prod1, prod2, qap10, rococoB10-011000, rococoC10-001000, rococoC11-011100,
        traininstance2, traininstance6, uct-subprob, umts, wachplan]
      validation: [l2p12, neos-1223462, neos-1396125, neos-2294525-abba, neos-3004026-krka,
        neos-3572885-glina, neos-633273, neos-850681, pigeon-08, pigeon-10, pigeon-13, pigeon-16,
        pigeon-20, qnet1, qnet1_o, rocI-4-11]
      test: [30n20b8, bppc4-08, bppc8-02, bppc8-09, cap6000, chromaticindex128-5,
        chromaticindex256-8, chromaticindex32-8, chromaticindex512-7, csched007, csched008,
        csched010, disctom, drayage-100-12, drayage-100-23, drayage-25-23, drayage-25-27,
        drayage-25-32, graph20-20-1rand, h50x2450, h80x6320, h80x6320d, mad, mzzv11, mzzv42z,
        neos-1337307, neos-2328163-agri, neos-2624317-amur, neos-2652786-brda, neos-2657525-crna,
        neos-3209519-ruhr, neos-3437289-erdre, neos-3581454-haast, neos-3660371-kurow,
        neos-4300652-rahue, neos-4650160-yukon, neos-5182409-nasivi, neos-5188808-nattai,
        neos-5193246-nerang, neos-5195221-niemur, neos-555884, neos-826224, neos-826650,
        neos-827175, ns1208400, nursesched-sprint-hidden09, nursesched-sprint-late03,
        nursesched-sprint02, peg-solitaire-a3, pw-myciel4]
      large: [atlanta-ip, eilA101-2, eilC76-2, ex10, ex9, neos-2669500-cust, neos-2746589-doon,
        neos-3148108-pahi, neos-3555904-turama, neos-3755335-nizao, neos-3759587-noosa,
        neos-4165869-wannon, neos-4260495-otere, neos-4306827-ravan, neos-4322846-ryton,
        neos-4408804-prosna, neos-4413714-turia, neos-4532248-waihi, neos-4722843-widden,
        neos-4724674-aorere, neos-4966258-blicks, neos-4972437-bojana, neos-4972461-bolong,
        neos-4976951-bunnoo, neos-5083528-gimone, neos-525149, neos-780889, neos-860300,
        neos-941313, piperout-d27, proteindesign121hz512p9, proteindesign121pgb11p9,
        proteindesign122trx11p8, rail01, rail02, rd-rplusc-21, satellites2-25, satellites2-40,
        satellites3-25, satellites4-25, square23, supportcase34, supportcase6, tbfp-network,
        triptim1, triptim7, uccase8, uccase9, vpphard, vpphard2]
  general:
    miplib:
      test: [50v-10, a1c1s1, a2c1s1, b1c1s1, b2c1s1, dano3_3, dano3_5, danoint, hanoi5,
        irish-electricity, loopha13, map06, map10, map14860-20, map16715-04, map18, n2seq36f,
        n2seq36q, n3div36, neos-3046601-motu, neos-3046615-murg, neos-3610040-iskar,
        neos-3610051-istra, neos-3610173-itata, neos-3611447-jijia, neos-3611689-kaihu, neos-574665,
        neos-933638, neos-933966, neos-935234, neos-935769, neos-983171, neos16, newdano, ns1952667,
        p0201, physiciansched5-3, radiationm18-12-05, savsched1, sp97ar, sp97ic, sp98ar, sp98ic,
        sp98ir, swath1, swath2, swath3, tanglegram4, tanglegram6, toll-like]

backdoors:
  size: 8
  candidates: 50
  cap: 3
  mcts: {evaluations: null, seconds: 18000, workers: 10}

cuts: {solver: cbc, bags: 135, cap: 10}

tables:
  policy: {families: []}

methods:
  cl:
    temperature: 0.07
    positives: 5
    negatives: 5
    negative_rule: overlap
    among: all
    epochs: 100
    batch_size: 32
    learning_rate: 0.0005
    weight_decay: 0.01
  scorer: {samples: 50, margin: 0.1, epochs: 100, batch_size: 128, learning_rate: 0.005}
  classifier: {epochs: 100, batch_size: 128, learning_rate: 0.005}
  tabnet:
    lambda_1: 0.7
    lambda_2: 0.45
    share: 0.3
    dropout: 0.01
    learning_rate: 0.0001
    batch_size: 32
    pretraining_epochs: 512
    epochs: 512
  cut_ranking: {greedy_bags: 30}
