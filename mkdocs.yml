site_name: groundgym
site_dir: out/site
use_directory_urls: false  # So that the built pages also open from disk.
hooks: [docs/site_files.py]
watch: [README.md, CONTRIBUTING.md, groundgym]

nav:
  - Start: README.md
  - Guides:
      - docs/evaluation.md
      - docs/training.md
      - docs/rollouts.md
      - docs/agent.md
      - docs/integrations.md
      - docs/robot-learning.md
      - docs/extending.md
  - Reference:
      - docs/api.md
      - docs/questions.md
      - docs/environments.md
      - docs/explore.md
      - docs/rewards.md
      - docs/robospatial.md
      - docs/household.md
      - docs/tasks.md
      - docs/files.md
      - docs/scale.md
      - docs/isaac.md
      - docs/performance.md
  - CONTRIBUTING.md
  - CHANGELOG.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false  # Readers' browsers would fetch it from elsewhere.
  navigation_depth: 2

extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight: {noclasses: true}
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            filters: public
            heading_level: 2
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_object_full_path: true
            show_root_heading: true
            show_source: false
            show_signature_annotations: true
            docstring_section_style: list
