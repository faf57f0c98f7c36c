rule fit_policy:
    input:
        instances=past_files,
        solutions=solution_files,
    output:
        policy=f"{ROOT}/models/{{family}}/policy.policy",
        page=f"{ROOT}/models/{{family}}/policy.html",
        record=f"{ROOT}/fits/{{family}}.json",
    log:
        f"{ROOT}/logs/fit_policy/{{family}}.log",
    benchmark:
        f"{ROOT}/benchmarks/fit_policy/{{family}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    threads: fit_cores
    resources:
        physical_cores=lambda w, threads: threads,
        mem_mb=lambda w, threads, attempt: 4000 * threads * attempt,
        runtime=growing(minutes(0, 1.1 * experiment.policy.budget)),
    params:
        version=2,
        ledger=LEDGER,
        solver=lambda w: json.dumps(plan.able(w.family, experiment.fit_solver)),
        goal=goal_of,
        solutions=solutions_of,
        budget=experiment.policy.budget,
        seed=experiment.seed,
        names=past_names,
    shell:
        # Each core has a process of its own, so no library may start threads for the others.
        "OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1"
        " python -m mipguide.experiments.stages fit.fit_policy --instances {input.instances:q}"
        " --names {params.names:q} --ledger {params.ledger:q} --solver {params.solver:q}"
        " --goal {params.goal:q} --budget {params.budget} --processes {threads}"
        " --seed {params.seed} --record {output.record:q} --report {output.page:q}"
        " --solutions {params.solutions:q} --output {output.policy:q} 2>&1 | tee {log:q}"


rule tune_with_smac:
    input:
        instances=past_files,
        solutions=solution_files,
    output:
        f"{ROOT}/models/{{family}}/tuned.policy",
    log:
        f"{ROOT}/logs/tune_with_smac/{{family}}.log",
    benchmark:
        f"{ROOT}/benchmarks/tune_with_smac/{{family}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    threads: goal_cores
    resources:
        physical_cores=goal_cores,
        mem_mb=growing(4000),
        runtime=lambda w, attempt: attempt
        * minutes(0, 1.2 * experiment.policy.budget * fit_cores()),
    params:
        version=2,
        ledger=LEDGER,
        solver=lambda w: json.dumps(plan.able(w.family, experiment.fit_solver)),
        goal=goal_of,
        solutions=solutions_of,
        budget=experiment.policy.budget,
        seed=experiment.seed,
        fit_cores=lambda w, resources: fit_cores(w),
    shell:
        "python -m mipguide.experiments.stages fit.tune --instances {input.instances:q}"
        " --ledger {params.ledger:q} --solver {params.solver:q} --budget {params.budget}"
        " --goal {params.goal:q} --cores {params.fit_cores} --seed {params.seed}"
        " --solutions {params.solutions:q} --output {output:q} 2>&1 | tee {log:q}"


rule read_solutions:
    input:
        instances=past_files,
        solutions=solution_files,
    output:
        f"{ROOT}/models/{{family}}/solutions.json",
    log:
        f"{ROOT}/logs/read_solutions/{{family}}.log",
    benchmark:
        f"{ROOT}/benchmarks/read_solutions/{{family}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    resources:
        physical_cores=1,
        mem_mb=growing(4000),
        runtime=growing(30),
    params:
        version=1,
        solutions=solutions_of,
        names=past_names,
    shell:
        "python -m mipguide.experiments.stages fit.read_solutions --instances {input.instances:q}"
        " --names {params.names:q} --solutions {params.solutions:q} --output {output:q}"
        " 2>&1 | tee {log:q}"
