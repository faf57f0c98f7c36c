localrules:
    gather_runs,
    compare_methods,
    describe_data,
    write_report,


rule gather_runs:
    input:
        lambda w: plan.evaluations(requested_tables()),
    output:
        f"{ROOT}/runs.csv",
    log:
        f"{ROOT}/logs/gather_runs.log",
    benchmark:
        f"{ROOT}/benchmarks/gather_runs.tsv"
    conda:
        "../envs/mipguide.yaml"
    resources:
        physical_cores=1,
        mem_mb=growing(2000),
    params:
        config=lambda w: experiment.model_dump_json(),
        requested=lambda w: json.dumps(requested_tables()),
    shell:
        "python -m mipguide.experiments.stages tabulate.gather_runs --config {params.config:q}"
        " --requested {params.requested:q} --output {output:q} 2>&1 | tee {log:q}"


rule compare_methods:
    input:
        f"{ROOT}/runs.csv",
    output:
        csv=report(f"{ROOT}/tables/{{table}}.csv", category="Tables", labels={"table": "{table}"}),
        markdown=f"{ROOT}/tables/{{table}}.md",
        latex=f"{ROOT}/tables/{{table}}.tex",
    log:
        f"{ROOT}/logs/compare_methods/{{table}}.log",
    benchmark:
        f"{ROOT}/benchmarks/compare_methods/{{table}}.tsv"
    conda:
        "../envs/mipguide.yaml"
    resources:
        physical_cores=1,
        mem_mb=growing(2000),
    params:
        config=lambda w: experiment.model_dump_json(),
    shell:
        "python -m mipguide.experiments.stages tabulate.compare --config {params.config:q} --runs {input:q}"
        " --output {output.csv:q} 2>&1 | tee {log:q}"


rule describe_data:
    input:
        runs=f"{ROOT}/runs.csv",
        labels=lambda w: plan.used_labels(requested_tables()),
    output:
        multiext(f"{ROOT}/tables/instances", ".csv", ".md", ".tex"),
        multiext(f"{ROOT}/tables/labels", ".csv", ".md", ".tex"),
        f"{ROOT}/tables/remarks.csv",
    log:
        f"{ROOT}/logs/describe_data.log",
    benchmark:
        f"{ROOT}/benchmarks/describe_data.tsv"
    conda:
        "../envs/mipguide.yaml"
    resources:
        physical_cores=1,
        mem_mb=growing(2000),
    params:
        config=lambda w: experiment.model_dump_json(),
        requested=lambda w: json.dumps(requested_tables()),
        folder=lambda w, output: os.path.dirname(output[0]),
    shell:
        "python -m mipguide.experiments.stages tabulate.describe --config {params.config:q}"
        " --requested {params.requested:q} --runs {input.runs:q} --folder {params.folder:q}"
        " 2>&1 | tee {log:q}"


rule write_report:
    input:
        runs=f"{ROOT}/runs.csv",
        tables=plan.table_files(),
        models=plan.used_models(plan.tables()),
    output:
        page=report(f"{ROOT}/report.html", category="Report", labels={"page": "verdict and plots"}),
        plots=directory(f"{ROOT}/plots"),
    log:
        f"{ROOT}/logs/write_report.log",
    benchmark:
        f"{ROOT}/benchmarks/write_report.tsv"
    conda:
        "../envs/mipguide.yaml"
    resources:
        physical_cores=1,
        mem_mb=growing(2000),
    params:
        config=lambda w: experiment.model_dump_json(),
    shell:
        "python -m mipguide.experiments.stages report.report --config {params.config:q}"
        " --runs {input.runs:q} --output {output.page:q} 2>&1 | tee {log:q}"
