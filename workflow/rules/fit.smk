# The four steps of a fit share one budget of wall time, and pass on what is left of it.


rule search_settings:
    input:
        instances=past_files,
    output:
        f"{ROOT}/fits/{{family}}/searched.json",
    log:
        f"{ROOT}/logs/search_settings/{{family}}.log",
    benchmark:
        f"{ROOT}/benchmarks/search_settings/{{family}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    threads: fit_cores
    resources:
        physical_cores=lambda w, threads: threads,
        mem_mb=lambda w, threads, attempt: 4000 * threads * attempt,
        runtime=growing(minutes(0, settings.policy.budget)),
    params:
        version=1,
        ledger=LEDGER,
        solver=json.dumps(settings.fit_solver),
        budget=settings.policy.budget,
        seed=settings.seed,
    shell:
        "python -m mipguide.stages fit.search_settings --instances {input.instances:q}"
        " --ledger {params.ledger:q} --solver {params.solver:q} --budget {params.budget}"
        " --processes {threads} --seed {params.seed} --output {output:q} 2>&1 | tee {log:q}"


rule learn_guidance:
    input:
        draft=f"{ROOT}/fits/{{family}}/searched.json",
        instances=past_files,
    output:
        f"{ROOT}/fits/{{family}}/learned.json",
    log:
        f"{ROOT}/logs/learn_guidance/{{family}}.log",
    benchmark:
        f"{ROOT}/benchmarks/learn_guidance/{{family}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    threads: fit_cores
    resources:
        physical_cores=lambda w, threads: threads,
        mem_mb=lambda w, threads, attempt: 4000 * threads * attempt,
        runtime=growing(minutes(0, settings.policy.budget)),
    params:
        version=1,
        ledger=LEDGER,
    shell:
        "python -m mipguide.stages fit.learn_guidance --instances {input.instances:q}"
        " --draft {input.draft:q} --ledger {params.ledger:q} --processes {threads}"
        " --output {output:q} 2>&1 | tee {log:q}"


rule refine_settings:
    input:
        draft=f"{ROOT}/fits/{{family}}/learned.json",
        instances=past_files,
    output:
        f"{ROOT}/fits/{{family}}/refined.json",
    log:
        f"{ROOT}/logs/refine_settings/{{family}}.log",
    benchmark:
        f"{ROOT}/benchmarks/refine_settings/{{family}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    threads: fit_cores
    resources:
        physical_cores=lambda w, threads: threads,
        mem_mb=lambda w, threads, attempt: 4000 * threads * attempt,
        runtime=growing(minutes(0, settings.policy.budget)),
    params:
        version=1,
        ledger=LEDGER,
    shell:
        "python -m mipguide.stages fit.refine_settings --instances {input.instances:q}"
        " --draft {input.draft:q} --ledger {params.ledger:q} --processes {threads}"
        " --output {output:q} 2>&1 | tee {log:q}"


rule gate_policy:
    input:
        draft=f"{ROOT}/fits/{{family}}/refined.json",
        instances=past_files,
    output:
        policy=f"{ROOT}/models/{{family}}/policy.policy",
        page=f"{ROOT}/models/{{family}}/policy.html",
    log:
        f"{ROOT}/logs/gate_policy/{{family}}.log",
    benchmark:
        f"{ROOT}/benchmarks/gate_policy/{{family}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    threads: fit_cores
    resources:
        physical_cores=lambda w, threads: threads,
        mem_mb=lambda w, threads, attempt: 4000 * threads * attempt,
        runtime=growing(minutes(0, settings.policy.budget)),
    params:
        version=1,
        ledger=LEDGER,
        # Untracked, since renaming a file must rerun nothing.
        names=lambda w, resources: json.dumps(
            [plan.instances[w.family][key].name for key in plan.past(w.family)]
        ),
    shell:
        "python -m mipguide.stages fit.gate_policy --instances {input.instances:q}"
        " --draft {input.draft:q} --names {params.names:q} --ledger {params.ledger:q}"
        " --processes {threads} --report {output.page:q} --output {output.policy:q}"
        " 2>&1 | tee {log:q}"


rule tune_with_smac:
    input:
        instances=past_files,
    output:
        f"{ROOT}/models/{{family}}/tuned.policy",
    log:
        f"{ROOT}/logs/tune_with_smac/{{family}}.log",
    benchmark:
        f"{ROOT}/benchmarks/tune_with_smac/{{family}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    resources:
        physical_cores=1,
        mem_mb=growing(4000),
        runtime=lambda w, attempt: attempt * minutes(0, 1.2 * settings.policy.budget * fit_cores()),
    params:
        version=1,
        ledger=LEDGER,
        solver=json.dumps(settings.fit_solver),
        budget=settings.policy.budget,
        seed=settings.seed,
        fit_cores=lambda w, resources: fit_cores(),
    shell:
        "python -m mipguide.stages fit.tune --instances {input.instances:q}"
        " --ledger {params.ledger:q} --solver {params.solver:q} --budget {params.budget}"
        " --cores {params.fit_cores} --seed {params.seed} --output {output:q} 2>&1 | tee {log:q}"
