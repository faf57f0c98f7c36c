# Written by scripts/write_schema.py. config/README.md explains each key.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  BackdoorsSection:
    additionalProperties: false
    description: How backdoors are searched for and timed.
    properties:
      size: {maximum: 20, minimum: 1, title: Size, type: integer}
      candidates: {minimum: 2, title: Candidates, type: integer}
      labelled:
        additionalProperties: {maximum: 100000, minimum: 0, type: integer}
        propertyNames:
          enum: [train, validation]
        title: Labelled
        type: object
      cap: {exclusiveMinimum: 1, title: Cap, type: number}
      retiming:
        $ref: '#/$defs/Retiming'
        default: {best: 0, repeats: 2, ceiling_seeds: 0}
      mcts: {$ref: '#/$defs/MctsConfig'}
    title: BackdoorsSection
    type: object
  Counts:
    additionalProperties: false
    description: How many instances to generate for each split.
    properties:
      train: {maximum: 100000, minimum: 0, title: Train, type: integer}
      validation: {maximum: 100000, minimum: 0, title: Validation, type: integer}
      classifier_train: {maximum: 100000, minimum: 0, title: Classifier Train, type: integer}
      classifier_validation: {maximum: 100000, minimum: 0, title: Classifier Validation, type: integer}
      test: {maximum: 100000, minimum: 0, title: Test, type: integer}
      large: {maximum: 100000, minimum: 0, title: Large, type: integer}
      policy: {maximum: 100000, minimum: 0, title: Policy, type: integer}
    title: Counts
    type: object
  CutsSection:
    additionalProperties: false
    description: How bags of cuts are timed.
    properties:
      solver:
        anyOf:
        - enum: [cbc, gurobi, highs, scip]
          type: string
        - {type: 'null'}
        title: Solver
      train_on:
        anyOf:
        - {type: string}
        - {type: 'null'}
        title: Train On
      bags: {minimum: 2, title: Bags, type: integer}
      cap: {exclusiveMinimum: 1, title: Cap, type: number}
      retiming:
        $ref: '#/$defs/Retiming'
        default: {best: 0, repeats: 2, ceiling_seeds: 0}
    title: CutsSection
    type: object
  Family:
    additionalProperties: false
    description: 'Where a family''s instances come from: a folder, MIPLIB or a generator.'
    properties:
      goal:
        anyOf:
        - {$ref: '#/$defs/FamilyGoal'}
        - {type: 'null'}
        default: null
      base_settings:
        anyOf:
        - {format: path, type: string}
        - {type: 'null'}
        default: null
        title: Base Settings
      path:
        anyOf:
        - {format: path, type: string}
        - {type: 'null'}
        default: null
        title: Path
      test_path:
        anyOf:
        - {format: path, type: string}
        - {type: 'null'}
        default: null
        title: Test Path
      solutions: {default: true, title: Solutions, type: boolean}
      shares:
        $ref: '#/$defs/Shares'
        default: {train: 0.4, validation: 0.15, classifier_train: 0.12, classifier_validation: 0.03, test: 0.3}
      sample:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        title: Sample
      miplib:
        anyOf:
        - additionalProperties:
            items: {type: string}
            type: array
          propertyNames:
            enum: [train, validation, test, large]
          type: object
        - {type: 'null'}
        default: null
        title: Miplib
      generator:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        title: Generator
      instances:
        additionalProperties: {maximum: 100000, minimum: 0, type: integer}
        title: Instances
        type: object
      small: {additionalProperties: true, title: Small, type: object}
      large:
        anyOf:
        - {additionalProperties: true, type: object}
        - {type: 'null'}
        default: null
        title: Large
    title: Family
    type: object
  FamilyGoal:
    additionalProperties: false
    description: When a solve of the family's instances stops.
    properties:
      gap:
        anyOf:
        - {type: number}
        - {type: string}
        default: 0.0
        title: Gap
      time_limit:
        anyOf:
        - {exclusiveMinimum: 0, type: number}
        - {type: 'null'}
        default: null
        title: Time Limit
      threads: {default: 1, maximum: 1024, minimum: 1, title: Threads, type: integer}
    title: FamilyGoal
    type: object
  MctsConfig:
    additionalProperties: false
    description: The budget and the constants of a search.
    properties:
      evaluations:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        title: Evaluations
      seconds:
        anyOf:
        - {exclusiveMinimum: 0, type: number}
        - {type: 'null'}
        default: null
        title: Seconds
      workers: {default: 1, maximum: 256, minimum: 1, title: Workers, type: integer}
      exploration: {default: 1.0, minimum: 0, title: Exploration, type: number}
      pseudocost_weight: {default: 0.01, maximum: 1, minimum: 0, title: Pseudocost Weight, type: number}
      stop_reward: {default: 0.99, exclusiveMinimum: 0, title: Stop Reward, type: number}
    title: MctsConfig
    type: object
  PolicySection:
    additionalProperties: false
    description: How each family's policy is fitted.
    properties:
      budget:
        anyOf:
        - {type: number}
        - {type: string}
        title: Budget
      cores:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        title: Cores
      solver:
        anyOf:
        - enum: [auto, gurobi, highs, scip]
          type: string
        - {type: 'null'}
        default: null
        title: Solver
    title: PolicySection
    type: object
  Retiming:
    additionalProperties: false
    description: By default there is none.
    properties:
      best: {default: 0, minimum: 0, title: Best, type: integer}
      repeats: {default: 2, maximum: 100, minimum: 1, title: Repeats, type: integer}
      ceiling_seeds: {default: 0, maximum: 100, minimum: 0, title: Ceiling Seeds, type: integer}
    title: Retiming
    type: object
  Seeds:
    additionalProperties: false
    description: The solver's seeds.
    properties:
      labels: {exclusiveMaximum: 1000000, minimum: 0, title: Labels, type: integer}
      trials:
        items: {exclusiveMaximum: 1000000, minimum: 0, type: integer}
        minItems: 1
        title: Trials
        type: array
      test:
        items: {exclusiveMaximum: 1000000, minimum: 0, type: integer}
        minItems: 1
        title: Test
        type: array
    title: Seeds
    type: object
  Shares:
    additionalProperties: false
    description: How a folder's files are divided.
    properties:
      train: {default: 0.4, minimum: 0, title: Train, type: number}
      validation: {default: 0.15, minimum: 0, title: Validation, type: number}
      classifier_train: {default: 0.12, minimum: 0, title: Classifier Train, type: number}
      classifier_validation: {default: 0.03, minimum: 0, title: Classifier Validation, type: number}
      test: {default: 0.3, minimum: 0, title: Test, type: number}
    title: Shares
    type: object
  Source:
    additionalProperties: false
    properties:
      url: {default: 'https://miplib.zib.de/WebData/instances/{name}.mps.gz', title: Url, type: string}
      folder:
        anyOf:
        - {format: path, type: string}
        - {type: 'null'}
        default: null
        title: Folder
    title: Source
    type: object
  Table:
    additionalProperties: false
    description: A table's methods and instances.
    properties:
      methods:
        items: {type: string}
        title: Methods
        type: array
      splits:
        default: [test]
        items:
          enum: [test, large]
          type: string
        title: Splits
        type: array
      families:
        anyOf:
        - items: {type: string}
          type: array
        - {type: 'null'}
        default: null
        title: Families
      exclude:
        default: []
        items: {type: string}
        title: Exclude
        type: array
      on_large:
        anyOf:
        - items: {type: string}
          type: array
        - {type: 'null'}
        default: null
        title: On Large
      rival:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        title: Rival
    title: Table
    type: object
additionalProperties: false
description: An experiment. config/README.md explains each key.
properties:
  solver:
    enum: [cbc, gurobi, highs, scip]
    title: Solver
    type: string
  time_limit: {exclusiveMinimum: 0, title: Time Limit, type: number}
  name: {title: Name, type: string}
  seed: {exclusiveMaximum: 1000000, minimum: 0, title: Seed, type: integer}
  seeds: {$ref: '#/$defs/Seeds'}
  shift: {minimum: 0, title: Shift, type: number}
  instances: {$ref: '#/$defs/Counts'}
  families:
    additionalProperties: {$ref: '#/$defs/Family'}
    title: Families
    type: object
  backdoors: {$ref: '#/$defs/BackdoorsSection'}
  cuts: {$ref: '#/$defs/CutsSection'}
  policy: {$ref: '#/$defs/PolicySection'}
  miplib:
    $ref: '#/$defs/Source'
    default: {url: 'https://miplib.zib.de/WebData/instances/{name}.mps.gz', folder: null}
  methods:
    additionalProperties: {additionalProperties: true, type: object}
    title: Methods
    type: object
  variants:
    additionalProperties: {additionalProperties: true, type: object}
    title: Variants
    type: object
  tables:
    additionalProperties: {$ref: '#/$defs/Table'}
    title: Tables
    type: object
  verdicts:
    items: {type: string}
    title: Verdicts
    type: array
title: Config
type: object
