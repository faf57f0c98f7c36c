rule evaluate_instance:
    input:
        instance=instance_file,
        models=lambda w: plan.models(w.family, *methods_of(w), table=w.table),
        solution=lambda w: plan.own_solution(w.family, w.key),
    output:
        f"{ROOT}/evaluations/{{table}}/{{family}}/{{key}}.csv",
    log:
        f"{ROOT}/logs/evaluate_instance/{{table}}/{{family}}/{{key}}.log",
    benchmark:
        f"{ROOT}/benchmarks/evaluate_instance/{{table}}/{{family}}/{{key}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    threads: goal_cores
    resources:
        physical_cores=goal_cores,
        mem_mb=growing(4000),
        runtime=lambda w, attempt: attempt * minutes(most_solves(w), family=w.family),
    params:
        version=2,
        ledger=LEDGER,
        identity=lambda w: json.dumps(plan.identity(w.family, w.key)),
        solving=lambda w: plan.solving(w.family, w.table, w.key),
        seeds=json.dumps(experiment.seeds.test),
        names=lambda w: json.dumps(methods_of(w)),
        methods=lambda w: plan.specs(*methods_of(w), table=w.table),
        backdoor_size=lambda w: (
            experiment.backdoors.size if TABLES[w.table].has_backdoors else "null"
        ),
    shell:
        "python -m mipguide.experiments.stages evaluate.evaluate --instance {input.instance:q}"
        " --models {input.models:q} --ledger {params.ledger:q} --identity {params.identity:q}"
        " --solving {params.solving:q} --seeds {params.seeds:q} --names {params.names:q}"
        " --methods {params.methods:q} --size {params.backdoor_size} --output {output:q}"
        " 2>&1 | tee {log:q}"
