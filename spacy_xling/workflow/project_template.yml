title: "Self-train a dependency parser for a language without a treebank"
description: >-
  Run `spacy project run selftrain`. Change a variable here, or for one run with
  `spacy project run selftrain . --vars.lang nl`.

# An empty value means the profile's, or the data folder's. In a path, here or after
# --vars, write / for \, which spaCy reads as an escape.
vars:
  VARIABLES

workflows:
  selftrain:
    - data
    - convert
    - train-tagger
    - train-parser
    - retrain
    - package
  selftrain-bitext:
    - convert-bitext
    - retrain-bitext
    - package-bitext
  distil:
    - label
    - package-plain
    - package-student
  base:
    - train-base
    - package-base

# A command first does what it needs of the earlier ones, and skips all whose inputs
# are unchanged. It does so itself, since project.lock remembers one language only.
commands:
  - name: data
    help: "Check the settings, fetch the data, and list each source's licence"
    script:
      - python -m spacy_xling step data ${vars.all}
    no_skip: true

  - name: convert
    help: "Convert to DocBin, learn tokenisation and sentence splitting, draw the pool, and say what to expect"
    script:
      - python -m spacy_xling step convert ${vars.all}
    no_skip: true

  - name: train-tagger
    help: "Train the tagger, and spaCy's morphologizer and lemmatizer where the POS corpus allows"
    script:
      - python -m spacy_xling step train-tagger ${vars.all}
    no_skip: true

  - name: train-parser
    help: "Train the parser on the source treebanks and the span parser on `phrases`, if there are any"
    script:
      - python -m spacy_xling step train-parser ${vars.all}
    no_skip: true

  - name: annotate
    help: "Tag, parse and score the pool for the first round"
    script:
      - python -m spacy_xling step annotate ${vars.all}
    no_skip: true

  - name: select
    help: "Select from the pool for the first round"
    script:
      - python -m spacy_xling step select ${vars.all}
    no_skip: true

  - name: retrain
    help: "Run all the rounds: annotate, select and retrain"
    script:
      - python -m spacy_xling step retrain ${vars.all}
    no_skip: true

  - name: evaluate
    help: "Score the parser before and after self-training"
    script:
      - python -m spacy_xling step evaluate ${vars.all}
    no_skip: true

  - name: evaluate-source
    help: "Score the source parser on its own language"
    script:
      - python -m spacy_xling step evaluate-source ${vars.all}
    no_skip: true

  - name: report
    help: "Write an HTML page on what self-training did, in reports/"
    script:
      - python -m spacy_xling step report ${vars.all}
    no_skip: true

  - name: package
    help: "Build the model's wheel and spacy_xling's own in packages/, and write the report"
    script:
      - python -m spacy_xling step package ${vars.all}
    no_skip: true

  - name: label
    help: "Label the students' pool with the self-trained pipeline"
    script:
      - python -m spacy_xling step label ${vars.all}
    no_skip: true

  - name: train-plain
    help: "Train a student of stock spaCy components on those labels, and score it beside its teacher"
    script:
      - python -m spacy_xling step train-plain ${vars.all}
    no_skip: true

  - name: package-plain
    help: "Build that student's wheel, xx_xling_LANG_plain, in packages/"
    script:
      - python -m spacy_xling step package-plain ${vars.all}
    no_skip: true

  - name: train-student
    help: "Train the fast student on the labels, and score it beside its teacher"
    script:
      - python -m spacy_xling step train-student ${vars.all}
    no_skip: true

  - name: package-student
    help: "Build that student's wheel, xx_xling_LANG_fast, in packages/"
    script:
      - python -m spacy_xling step package-student ${vars.all}
    no_skip: true

  - name: convert-bitext
    help: "`data` and `convert`, with a pool of sentences and their translations"
    script:
      - python -m spacy_xling step data ${vars.all} bitext=true
      - python -m spacy_xling step convert ${vars.all} bitext=true
    no_skip: true

  - name: retrain-bitext
    help: "Train, and run all the rounds with joint parsing"
    script:
      - python -m spacy_xling step retrain ${vars.all} bitext=true
    no_skip: true

  - name: package-bitext
    help: "Score that model and build its wheel"
    script:
      - python -m spacy_xling step package ${vars.all} bitext=true
    no_skip: true

  - name: package-source
    help: "Build a wheel for the source language, such as xx_xling_en"
    script:
      - python -m spacy_xling step package-source ${vars.all}
    no_skip: true

  - name: train-base
    help: "Train a base's tagger and parser on all the treebanks of the data folder"
    script:
      - python -m spacy_xling step train-base ${vars.all}
    no_skip: true

  - name: package-base
    help: "Calibrate that base, and write it to bases/"
    script:
      - python -m spacy_xling step package-base ${vars.all}
    no_skip: true
