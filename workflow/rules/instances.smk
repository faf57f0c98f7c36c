# A `version` param reruns a costly stage when a change to its code makes old results wrong.


# Each takes less time than a cluster needs to start a job.
localrules:
    generate_instance,
    copy_instance,


rule generate_instance:
    output:
        f"{ROOT}/instances/{{family}}/{{key}}.mps",
    log:
        f"{ROOT}/logs/generate_instance/{{family}}/{{key}}.log",
    benchmark:
        f"{ROOT}/benchmarks/generate_instance/{{family}}/{{key}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    resources:
        physical_cores=1,
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        version=1,
        generator=lambda w: plan.generation(w.family, w.key)["generator"],
        parameters=lambda w: plan.generation(w.family, w.key)["parameters"],
        seed=lambda w: plan.generation(w.family, w.key)["seed"],
    shell:
        "python -m mipguide.experiments.stages instances.generate --generator {params.generator:q}"
        " --parameters {params.parameters:q} --seed {params.seed:q} --output {output:q}"
        " 2>&1 | tee {log:q}"


rule copy_instance:
    output:
        f"{ROOT}/instances/{{family}}/{{key}}.{{format,mps|lp}}.gz",
    log:
        f"{ROOT}/logs/copy_instance/{{family}}/{{key}}.{{format}}.log",
    benchmark:
        f"{ROOT}/benchmarks/copy_instance/{{family}}/{{key}}.{{format}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    resources:
        physical_cores=1,
        mem_mb=growing(2000),
        runtime=growing(10),
    params:
        # The key is a hash of the content, so moving or touching the file must rerun nothing.
        # Hence it is no input, and takes `resources`, which keeps Snakemake from tracking it.
        source=lambda w, resources: str(plan.instances[w.family][w.key].source.absolute()),
    shell:
        "python -m mipguide.experiments.stages instances.copy --source {params.source:q} --output {output:q}"
        " 2>&1 | tee {log:q}"


rule fetch_miplib:
    output:
        f"{MIPLIB}/{{instance}}.mps.gz",
    log:
        f"{ROOT}/logs/fetch_miplib/{{instance}}.log",
    benchmark:
        f"{ROOT}/benchmarks/fetch_miplib/{{instance}}.tsv"
    localrule: True  # a cluster's nodes often have no network
    conda:
        "../envs/mipguide.yaml"
    resources:
        physical_cores=1,
        mem_mb=growing(4000),
    params:
        instance=lambda w: json.dumps(w.instance),
        # Untracked, as above: where a file came from does not change it.
        source=lambda w, resources: experiment.miplib.model_dump_json(),
    shell:
        "python -m mipguide.experiments.stages instances.fetch --name {params.instance:q}"
        " --source {params.source:q} --output {output:q} 2>&1 | tee {log:q}"


rule extract_features:
    input:
        instance_file,
    output:
        f"{ROOT}/graphs/{{family}}/{{key}}.h5",
    log:
        f"{ROOT}/logs/extract_features/{{family}}/{{key}}.log",
    benchmark:
        f"{ROOT}/benchmarks/extract_features/{{family}}/{{key}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    resources:
        physical_cores=1,
        mem_mb=growing(2000),
        runtime=growing(minutes(1)),
    params:
        version=1,
    shell:
        "python -m mipguide.experiments.stages instances.features --instance {input:q} --output {output:q}"
        " 2>&1 | tee {log:q}"
