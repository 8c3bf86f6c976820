title: Kernel Methods, Checked
author: the Kernel Methods, Checked contributors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [.venv, _build, work, "**.ipynb_checkpoints", ".*_cache"]
execute:
  execute_notebooks: "off"  # book/_tools/author/runs.py runs them, and keeps the runs
  stderr_output: error
parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]
sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx-mathjax-offline
    - sphinx.ext.autodoc
    - sphinx.ext.githubpages  # writes .nojekyll, or GitHub Pages would drop _static
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
  local_extensions:
    book._tools.site.extension: .
  config:
    myst_heading_anchors: 3
    math_numfig: false  # each page numbers its own equations, as its notebook does
    # Each check also outputs a record for the ledger, which is not for display.
    suppress_warnings: [mystnb.unknown_mime_type]
    nb_merge_streams: true
    # The copy button takes an example's code, and leaves its prompts and output.
    copybutton_prompt_text: '>>> |\.\.\. '
    copybutton_prompt_is_regexp: true
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_inherit_docstrings: false
    napoleon_use_ivar: true
    strip_signature_backslash: true  # keeps the last underscore of dual_coef_
    html_static_path: [book/_static]
    html_favicon: book/_static/favicon.svg
    html_context: {default_mode: auto}
    html_theme_options:
      # The default puts a second search box in the header, which kills the menu button.
      navbar_persistent: []
      use_fullscreen_button: false
      search_bar_text: Search the book
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
