rule train_method:
    input:
        unpack(lambda w: plan.training_data(w.family, w.method)),
    output:
        f"{ROOT}/models/{{family}}/{{method}}.h5",
    log:
        f"{ROOT}/logs/train_method/{{family}}/{{method}}.log",
    benchmark:
        f"{ROOT}/benchmarks/train_method/{{family}}/{{method}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    resources:
        physical_cores=1,
        mem_mb=growing(8000),
        runtime=growing(24 * 60),
    params:
        version=1,
        method=lambda w: plan.method(w.method).model_dump_json(),
        seed=experiment.seed,
    shell:
        "python -m mipguide.experiments.stages learn.train --method {params.method:q} --train {input.train:q}"
        " --validation {input.validation:q} --graphs {input.graphs:q} --seed {params.seed}"
        " --output {output:q} 2>&1 | tee {log:q}"


rule package_method:
    input:
        lambda w: plan.models(w.family, w.method),
    output:
        f"{ROOT}/policies/{{family}}/{{method}}.policy",
    log:
        f"{ROOT}/logs/package_method/{{family}}/{{method}}.log",
    benchmark:
        f"{ROOT}/benchmarks/package_method/{{family}}/{{method}}.tsv"
    localrule: True
    conda:
        "../envs/mipguide.yaml"
    resources:
        physical_cores=1,
        mem_mb=growing(2000),
    params:
        methods=lambda w: plan.specs(w.method),
        solving=lambda w: plan.solving(w.family, labels_table(w)),
    shell:
        "python -m mipguide.experiments.stages learn.package --methods {params.methods:q}"
        " --models {input:q} --solving {params.solving:q} --output {output:q} 2>&1 | tee {log:q}"
