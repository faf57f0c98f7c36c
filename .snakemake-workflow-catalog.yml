usage:
  mandatory-flags:
    desc: >-
      Install mipguide beside Snakemake first (pip install . in a clone), since the rules read its
      config classes. config/README.md describes the configuration.
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
