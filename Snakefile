# mipguide's experiments. The config's keys are described in config/README.md.

from snakemake.utils import min_version

min_version("9.0")


include: "workflow/rules/common.smk"
include: "workflow/rules/instances.smk"
include: "workflow/rules/collect.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        f"{ROOT}/report.html",


rule instances:
    input:
        plan.all_instances(),


rule backdoors:
    input:
        table_target("backdoors"),


rule generalisation:
    input:
        table_target("generalisation"),


rule ablation:
    input:
        table_target("ablation"),


rule cuts:
    input:
        table_target("cuts"),


rule policy:
    input:
        table_target("policy"),


rule series:
    input:
        table_target("series"),


rule report:
    input:
        f"{ROOT}/report.html",


onstart:
    prepare_scheduler()


onsuccess:
    print_results()
