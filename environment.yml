# The book's environment from conda-forge. A test keeps it in step with pyproject.toml.
name: basketlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - beautifulsoup4>=4.13
  - distributed>=2024.8
  - filelock>=3.16
  - ipykernel>=6.17
  - ipython>=7.34
  - joblib>=1.4
  - jupyter-book>=1.0.4.post1,<2
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - llvmlite>=0.44
  - matplotlib-base>=3.11
  - mlxtend>=0.23.4
  - networkx>=3.3
  - numba>=0.61
  - numpy>=2.2
  - openpyxl>=3.1.5
  - pandas>=3.0
  - pooch>=1.8
  - psutil>=5.9
  - pyarrow>=18
  - scikit-learn>=1.6
  - scipy>=1.17
  - seaborn>=0.13
  - statsmodels>=0.14.6
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      - implicit>=0.7.3
      - python-calamine>=0.12
      - sphinx-exercise>=1.0
      - sphinx-mathjax-offline>=0.0.2
      - -e .
