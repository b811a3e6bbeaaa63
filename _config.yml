title: basketlab
author: the basketlab authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, assignments, "**.ipynb_checkpoints"]
bibtex_bibfiles: [book/references.bib]

execute:
  # Inline execution has no cache to go stale, and lets prose show computed values with {eval}.
  execute_notebooks: inline
  timeout: 900
  stderr_output: error

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

sphinx:
  local_extensions:
    building: book/_ext
    launch_buttons: book/_ext
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_exercise
    - sphinx-mathjax-offline
  config:
    nb_execution_raise_on_error: true
    nb_eval_name_regex: "^.+$"
    nb_merge_streams: true
    myst_heading_anchors: 3
    html_static_path: [book/_static]
    html_css_files: [book.css]
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_use_ivar: true
    bibtex_reference_style: author_year
    html_theme_options:
      navbar_persistent: []
