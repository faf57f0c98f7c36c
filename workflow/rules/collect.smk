rule search_backdoors:
    input:
        instance_file,
    output:
        f"{ROOT}/searches/{{family}}/mcts-{{size}}/{{key}}.h5",
    log:
        f"{ROOT}/logs/search_backdoors/{{family}}/{{size}}/{{key}}.log",
    benchmark:
        f"{ROOT}/benchmarks/search_backdoors/{{family}}/{{size}}/{{key}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    threads: lambda w: max(usable(experiment.backdoors.mcts.workers), goal_cores(w))
    resources:
        physical_cores=lambda w, threads: threads,
        mem_mb=lambda w, threads, attempt: 2000 * threads * attempt,
        runtime=lambda w, threads, attempt: attempt
        * minutes(
            1,
            (experiment.backdoors.mcts.seconds or 3600)
            * max(experiment.backdoors.mcts.workers / threads, 1),
        ),
    params:
        version=1,
        ledger=LEDGER,
        solving=lambda w: plan.solving(w.family, "backdoors"),
        solver_seed=experiment.seeds.labels,
        mcts=experiment.backdoors.mcts.model_dump_json(),
        seed=experiment.seed,
    shell:
        "python -m mipguide.experiments.stages collect.search --instance {input:q} --ledger {params.ledger:q}"
        " --solving {params.solving:q} --solver_seed {params.solver_seed} --size {wildcards.size}"
        " --settings {params.mcts:q} --seed {params.seed} --processes {threads}"
        " --output {output:q} 2>&1 | tee {log:q}"


rule time_candidates:
    input:
        instance=instance_file,
        search=search_file,
    output:
        f"{ROOT}/labels/{{family}}/{{source,mcts|sampling}}-{{size}}/{{key}}.h5",
    log:
        f"{ROOT}/logs/time_candidates/{{family}}/{{source}}-{{size}}/{{key}}.log",
    benchmark:
        f"{ROOT}/benchmarks/time_candidates/{{family}}/{{source}}-{{size}}/{{key}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    threads: goal_cores
    resources:
        physical_cores=goal_cores,
        mem_mb=growing(4000),
        runtime=growing(
            minutes(label_solves(experiment.backdoors.candidates, experiment.backdoors))
        ),
    params:
        version=1,
        ledger=LEDGER,
        solving=lambda w: plan.solving(w.family, "backdoors"),
        solver_seed=experiment.seeds.labels,
        candidates=experiment.backdoors.candidates,
        cap=cap_and_retiming(experiment.backdoors),
        seed=experiment.seed,
    shell:
        "python -m mipguide.experiments.stages collect.time_candidates --instance {input.instance:q}"
        " --search {input.search:q} --ledger {params.ledger:q} --solving {params.solving:q}"
        " --solver_seed {params.solver_seed} --size {wildcards.size} --count {params.candidates}"
        " --cap {params.cap} --seed {params.seed} --output {output:q} 2>&1 | tee {log:q}"


rule count_branchings:
    input:
        instance_file,
    output:
        f"{ROOT}/labels/{{family}}/branchings/{{key}}.h5",
    log:
        f"{ROOT}/logs/count_branchings/{{family}}/{{key}}.log",
    benchmark:
        f"{ROOT}/benchmarks/count_branchings/{{family}}/{{key}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    threads: goal_cores
    resources:
        physical_cores=goal_cores,
        mem_mb=growing(4000),
        runtime=growing(minutes(1)),
    params:
        version=1,
        ledger=LEDGER,
        time_limit=limit_and_goal,
        solver_seed=experiment.seeds.labels,
    shell:
        "python -m mipguide.experiments.stages collect.count_branchings --instance {input:q}"
        " --ledger {params.ledger:q} --time_limit {params.time_limit}"
        " --solver_seed {params.solver_seed} --output {output:q} 2>&1 | tee {log:q}"


rule time_bags:
    input:
        instance_file,
    output:
        f"{ROOT}/labels/{{family}}/bags/{{key}}.h5",
    log:
        f"{ROOT}/logs/time_bags/{{family}}/{{key}}.log",
    benchmark:
        f"{ROOT}/benchmarks/time_bags/{{family}}/{{key}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    threads: goal_cores
    resources:
        physical_cores=goal_cores,
        mem_mb=growing(4000),
        runtime=growing(minutes(label_solves(experiment.cuts.bags, experiment.cuts))),
    params:
        version=2,
        ledger=LEDGER,
        solving=lambda w: plan.solving(w.family, "cuts"),
        solver_seed=experiment.seeds.labels,
        bags=experiment.cuts.bags,
        cap=cap_and_retiming(experiment.cuts),
    shell:
        "python -m mipguide.experiments.stages collect.time_bags --instance {input:q} --ledger {params.ledger:q}"
        " --solving {params.solving:q} --solver_seed {params.solver_seed} --count {params.bags}"
        " --cap {params.cap} --output {output:q} 2>&1 | tee {log:q}"


rule try_options:
    input:
        instance=instance_file,
        models=lambda w: plan.models(w.family, base_of(w)),
    output:
        f"{ROOT}/labels/{{family}}/trials-{{method}}/{{key}}.h5",
    log:
        f"{ROOT}/logs/try_options/{{family}}/{{method}}/{{key}}.log",
    benchmark:
        f"{ROOT}/benchmarks/try_options/{{family}}/{{method}}/{{key}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    threads: goal_cores
    resources:
        physical_cores=goal_cores,
        mem_mb=growing(4000),
        runtime=growing(minutes(2 * experiment.cuts.bags * len(experiment.seeds.trials))),
    params:
        version=2,
        ledger=LEDGER,
        solving=lambda w: plan.solving(w.family, labels_table(w)),
        solver_seeds=json.dumps(experiment.seeds.trials),
        method=lambda w: plan.option_spec(w.method),
        bases=lambda w: plan.specs(base_of(w)),
        cap=lambda w: section_of(w).cap,
    shell:
        "python -m mipguide.experiments.stages collect.try_options --instance {input.instance:q}"
        " --models {input.models:q} --ledger {params.ledger:q} --solving {params.solving:q}"
        " --solver_seeds {params.solver_seeds:q} --method {params.method:q}"
        " --bases {params.bases:q} --cap {params.cap} --output {output:q} 2>&1 | tee {log:q}"
