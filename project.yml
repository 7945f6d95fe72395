title: "Self-train a dependency parser for a language without a treebank"
description: >-
  Run `spacy project run selftrain`. Change a variable here, or for one run with
  `spacy project run selftrain . --vars.lang nl`.

# An empty value means the profile's, or the data folder's. In a path, here or after
# --vars, write / for \, which spaCy reads as an escape.
vars:
  # The ISO 639 code of the target, the language that you want a parser for.
  lang: "de"
  # Where the files come from: `sample`, `download` or a folder.
  data: "sample"
  # How sentences are selected: `stratified`, `prob`, `delta` or `pos`. The last needs a
  # POS corpus.
  strategy: ""
  # The recipe: `default`, `paper` or your own file in `configs/profiles/`.
  profile: "default"
  # Whether to start from the base parser, which has learned from many treebanks: `true`
  # or `false`. Without it, the parser learns from the source alone.
  base: ""
  # Whether relations have subtypes, as in `nsubj:pass`.
  subtypes: false

  # --- Your own files. Put commas between several.
  # Plain text: sentences, paragraphs or wrapped lines. Of a `.tsv` file, the second
  # column is read.
  raw: ""
  # CoNLL-U with UPOS tags, and perhaps lemmas and features. Its heads may be `_`. With
  # `none`, the tagger learns from the source alone.
  pos_corpus: ""
  # CoNLL-U with corrected trees, which the self-trained pipeline learns from last.
  # Sentences of the test file are left out.
  target_trees: ""
  # CoNLL-U with trees to score on, or `none`.
  test: ""
  # Treebanks to transfer from, as files or folders. They come on top of the base. A
  # file named as in UD has the language of its name. Any other has the code at its
  # place in `source_lang`, or the last code.
  source: ""
  # One code or several. Translations are in the first, which the strategy `pos`
  # compares with. With the base, `en` alone takes no treebank from the data folder.
  source_lang: "en"
  # The encoding of the raw text, its translations and trees in brackets. CoNLL-U is
  # always UTF-8.
  encoding: "utf-8"
  # The licence of the files that state none, for the model's metadata.
  license: ""
  # What tokenisation starts from: `auto`, `rules`, `jieba` or `char`.
  segmenter: "auto"

  # --- Training
  # A Hugging Face name or a folder. With the base, `auto` chooses one from the raw
  # text, and an encoder that has no base turns the base off.
  encoder: ""
  # How many raw sentences to annotate, at most.
  pool: ""
  # How many sentences to select in round 1. Round n takes n times as many.
  select: ""
  # How many rounds of self-training to run. With 0, you get the base or the source
  # parser.
  rounds: ""
  # Whether to rewrite the source's trees to be less like its language: `true` or
  # `false`. It has no effect with the base.
  adapt: ""
  # Retrain on `both` the source and the target, or on the `target` alone.
  mix: "both"
  # The weight of a source word in retraining.
  alpha: 0.4
  # Whether to weight each target word by the probability of its head.
  confidence: true
  # The number of batches in every training, to shorten a run.
  steps: ""
  # The size of a batch in every training. It counts words in the profile `default`, and
  # sentences in `paper`.
  batch_size: ""
  # The seed of every random draw.
  seed: 0

  # --- Translations
  # Whether to parse the pool jointly with its translations. The workflow `selftrain-
  # bitext` sets it.
  bitext: false
  # With `bitext`, a file that has on each line the translation of that line of `raw`.
  # Give one for each `raw` file.
  translations: ""
  # A file from `xling fit`, in place of the joint model's default weights.
  weights: ""

  # --- Phrase structure
  # A treebank in brackets, from which the model also learns phrase structure. It may be
  # in the target language or in another.
  phrases: ""
  # The code of that treebank's language. Without it, the run tells by the words whether
  # it is the target.
  phrases_lang: ""
  # The target's trees in brackets, to score on. If over a tenth of them are in
  # `phrases` too, they are left out of that.
  phrases_test: ""

  # --- The workflow `distil`
  # The encoder that the students take their static vectors from, in place of the
  # teacher's.
  student_encoder: ""
  # How many raw sentences the teacher labels for the students, at most.
  student_pool: 50000

  # --- Your own base
  # The folder of a base that the workflow `base` wrote, to use in place of ours.
  base_path: ""
  # A data folder with treebanks of other languages, on which the workflow `base`
  # calibrates the confidences.
  base_tuning: ""

  # --- Hardware
  # The number of a GPU, or -1 for none.
  gpu: -1
  # A Ray cluster to annotate on: its address, `auto` or `local`.
  ray: ""
  # How many workers to use on that cluster, at most. The default is one for each core
  # or GPU.
  workers: ""
  # The disk space for the pool's features, which take 9 KB a word. A pool that needs
  # more is encoded anew in each round, and only its selection is stored.
  cache_gb: ""

  # --- The wheel, and downloads
  # The version of the model's wheel.
  version: "1.0.0"
  # The share of the encoder's hidden units that the wheel drops. It is then faster and
  # smaller, and a little less accurate. Try 0.7.
  prune: 0
  # The git tag of the UD release that `data=download` fetches, from `r2.2` on.
  ud_release: "r2.2"
  # A mirror of UD, with files such as `URL/UD_German-GSD/r2.2/de_gsd-ud-dev.conllu`.
  ud_url: ""
  # A mirror of Europarl, with files such as `URL/de.txt.gz`.
  europarl_url: ""

  # Hands the variables to each command.
  all: >-
    \"lang=${vars.lang}\"
    \"data=${vars.data}\"
    \"strategy=${vars.strategy}\"
    \"profile=${vars.profile}\"
    \"base=${vars.base}\"
    \"subtypes=${vars.subtypes}\"
    \"raw=${vars.raw}\"
    \"pos_corpus=${vars.pos_corpus}\"
    \"target_trees=${vars.target_trees}\"
    \"test=${vars.test}\"
    \"source=${vars.source}\"
    \"source_lang=${vars.source_lang}\"
    \"encoding=${vars.encoding}\"
    \"license=${vars.license}\"
    \"segmenter=${vars.segmenter}\"
    \"encoder=${vars.encoder}\"
    \"pool=${vars.pool}\"
    \"select=${vars.select}\"
    \"rounds=${vars.rounds}\"
    \"adapt=${vars.adapt}\"
    \"mix=${vars.mix}\"
    \"alpha=${vars.alpha}\"
    \"confidence=${vars.confidence}\"
    \"steps=${vars.steps}\"
    \"batch_size=${vars.batch_size}\"
    \"seed=${vars.seed}\"
    \"bitext=${vars.bitext}\"
    \"translations=${vars.translations}\"
    \"weights=${vars.weights}\"
    \"phrases=${vars.phrases}\"
    \"phrases_lang=${vars.phrases_lang}\"
    \"phrases_test=${vars.phrases_test}\"
    \"student_encoder=${vars.student_encoder}\"
    \"student_pool=${vars.student_pool}\"
    \"base_path=${vars.base_path}\"
    \"base_tuning=${vars.base_tuning}\"
    \"gpu=${vars.gpu}\"
    \"ray=${vars.ray}\"
    \"workers=${vars.workers}\"
    \"cache_gb=${vars.cache_gb}\"
    \"version=${vars.version}\"
    \"prune=${vars.prune}\"
    \"ud_release=${vars.ud_release}\"
    \"ud_url=${vars.ud_url}\"
    \"europarl_url=${vars.europarl_url}\"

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
