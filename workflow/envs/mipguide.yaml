# The jobs' dependencies, as in constraints.txt. mipguide itself is the copy that runs the workflow.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - cylp==0.94.3
      - gurobipy==14.0.0
      - h5py==3.16.0
      - highspy==1.16.1
      - jinja2==3.1.6
      - matplotlib==3.11.2
      - mip==3.0.0
      - numpy==2.4.6
      - onnx==1.24.0
      - onnxruntime==1.32.0
      - pandas==3.1.2
      - protobuf==7.37.1
      - psutil==7.2.2
      - pydantic==2.14.4
      - pyscipopt==6.3.0
      - pytorch-tabnet==4.1.0
      - pyyaml==6.0.5
      - scipy==1.17.1
      - smac==2.4.1
      - tabulate==0.10.0
      - torch==2.13.0
      - torch-geometric==2.8.1
