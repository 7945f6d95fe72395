title: "Self-train a dependency parser for a language without a treebank"
description: >-
  Run `spacy project run selftrain`. Change a variable here, or for one run with
  `spacy project run selftrain . --vars.lang nl`.

# An empty value means the profile's, or the data folder's.
vars:
  lang: "de"
  data: "sample"  # sample, download, or a folder
  strategy: ""  # stratified, prob, delta or pos
  profile: "default"  # default or paper: a file in configs/profiles

  # Your own files. Put commas between several.
  raw: ""  # one sentence a line; of a .tsv, the second column
  pos_corpus: ""  # CoNLL-U with UPOS, and perhaps lemmas and features; or none
  target_trees: ""  # CoNLL-U with corrected trees, to train on
  test: ""  # CoNLL-U with trees, to score on; or none
  source: ""  # treebanks to transfer from
  source_lang: "en"
  encoding: "utf-8"  # of the raw text; CoNLL-U is always UTF-8
  license: ""  # of the files that state none, for the model's metadata
  segmenter: "auto"  # auto, rules, jieba or char

  encoder: ""  # a Hugging Face name, or a folder
  pool: ""  # raw sentences to annotate, at most
  select: ""  # sentences to select in the first round; round n takes n times as many
  rounds: ""
  adapt: ""  # true or false: rewrite the source's trees to be less like its language
  mix: "both"  # retrain on both source and target, or on the target alone
  alpha: 0.4  # the weight of a source word in retraining
  confidence: true  # weight each target word by its head's probability
  steps: ""  # batches in each training, to shorten a run
  batch_size: ""  # in the profile's unit: words for default, sentences for paper
  seed: 0

  bitext: false  # parse jointly with translations; `selftrain-bitext` sets it
  weights: ""  # for that, from `xling fit`

  student_encoder: ""  # for the workflow `distil`; configs/student.yml has the default
  student_pool: 50000  # raw sentences that the teacher labels for the student, at most

  gpu: -1  # the number of a GPU, or -1 for none
  ray: ""  # annotate on a Ray cluster: its address, auto or local
  workers: ""  # on that cluster, at most; the default is one for each core or GPU

  version: "1.0.0"  # of the model's wheel
  cache_gb: 3  # a pool whose features need more disk is streamed
  ud_release: "r2.2"  # for data=download
  ud_url: ""  # mirrors, for data=download
  europarl_url: ""

  # Hands the variables to each command.
  all: >-
    lang=\"${vars.lang}\"
    data=\"${vars.data}\"
    strategy=\"${vars.strategy}\"
    profile=\"${vars.profile}\"
    raw=\"${vars.raw}\"
    pos_corpus=\"${vars.pos_corpus}\"
    target_trees=\"${vars.target_trees}\"
    test=\"${vars.test}\"
    source=\"${vars.source}\"
    source_lang=\"${vars.source_lang}\"
    encoding=\"${vars.encoding}\"
    license=\"${vars.license}\"
    segmenter=\"${vars.segmenter}\"
    encoder=\"${vars.encoder}\"
    pool=\"${vars.pool}\"
    select=\"${vars.select}\"
    rounds=\"${vars.rounds}\"
    adapt=\"${vars.adapt}\"
    mix=\"${vars.mix}\"
    alpha=\"${vars.alpha}\"
    confidence=\"${vars.confidence}\"
    steps=\"${vars.steps}\"
    batch_size=\"${vars.batch_size}\"
    seed=\"${vars.seed}\"
    bitext=\"${vars.bitext}\"
    weights=\"${vars.weights}\"
    student_encoder=\"${vars.student_encoder}\"
    student_pool=\"${vars.student_pool}\"
    gpu=\"${vars.gpu}\"
    ray=\"${vars.ray}\"
    workers=\"${vars.workers}\"
    version=\"${vars.version}\"
    cache_gb=\"${vars.cache_gb}\"
    ud_release=\"${vars.ud_release}\"
    ud_url=\"${vars.ud_url}\"
    europarl_url=\"${vars.europarl_url}\"

workflows:
  selftrain:
    - data
    - convert
    - train-tagger
    - train-parser
    - retrain
    - evaluate
    - package
  selftrain-bitext:
    - convert-bitext
    - retrain-bitext
    - package-bitext
  distil:
    - label
    - train-student
    - package-student

# A command first does what it needs of the earlier ones, and skips all whose inputs
# are unchanged. It does so itself, since project.lock remembers one language only.
commands:
  - name: data
    help: "Check the settings, fetch the data, and list each source's licence"
    script:
      - python -m spacy_xling step data ${vars.all}
    no_skip: true

  - name: convert
    help: "Convert to DocBin, learn tokenisation and sentence splitting, and draw the pool"
    script:
      - python -m spacy_xling step convert ${vars.all}
    no_skip: true

  - name: train-tagger
    help: "Train the tagger, and spaCy's morphologizer and lemmatizer where the POS corpus allows"
    script:
      - python -m spacy_xling step train-tagger ${vars.all}
    no_skip: true

  - name: train-parser
    help: "Train the parser on the source treebanks"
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
    help: "Label the student's pool with the self-trained pipeline"
    script:
      - python -m spacy_xling step label ${vars.all}
    no_skip: true

  - name: train-student
    help: "Train a small pipeline on those labels, and score it beside its teacher"
    script:
      - python -m spacy_xling step train-student ${vars.all}
    no_skip: true

  - name: package-student
    help: "Build the student's wheel, xx_xling_LANG_fast, in packages/"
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
