# Sized for two cores. A training runs for `epochs`, within `min_steps` and `max_steps`.
vars:
  base: true
  encoder: FacebookAI/xlm-roberta-base
  strategy: stratified
  adapt: true
  pool: 10000
  rounds: 2
bitext_vars:  # with translations
  rounds: 3  # their trees stay good further down the pool
  cache_gb: 10  # for the features of both sides
layers: [5, 6, 7, 8, 9, 10]
depth: 12  # the layers are for an encoder this deep
select_share: 0.25  # of the pool, where `select` is empty

tagger:
  epochs: 1.5
  min_steps: 120
  target_ratio: 0.5  # the POS corpus is repeated up to this share of the source's words

morphology:
  epochs: 10
  min_steps: 100
  max_steps: 1000

parser:
  epochs: 5
  min_steps: 240

adapt:  # the source parser goes on with rewritten trees, which retraining has too
  epochs: 2
  min_steps: 60
  augmenter:
    "@augmenters": spacy_xling.NeutralTrees.v1
    conventions: true
    omit: 1.0
    shuffle: 0.5
  config:
    training.optimizer.learn_rate.initial_rate: 0.0015

retrain:
  continue: true  # from the weights of the first round's teacher
  epochs: 2
  min_steps: 60
  source_share: 0.2
  config:
    training.optimizer.learn_rate.initial_rate: 0.001

from_base:  # with base=true, in place of everything above but `vars`
  vars:
    encoder: auto
    pool: 3000
    rounds: 1
  bitext_vars:
    cache_gb: 4  # for the features of both sides
  select_share: 0.8
  components:
    components.pgn_tagger.model.tok2vec.word_dropout: 0.15
    components.biaffine_parser.model.tok2vec.word_dropout: 0.15
  own_embeddings: {rows: 16384, width: 32}  # of the target's words
  given:  # on the source and the POS corpus, before the rounds
    tagger:
      epochs: 3
      min_steps: 30
      max_steps: 600
      config: &tagger
        training.batcher.size: 500
        training.optimizer.learn_rate.initial_rate: 0.001
    parser:
      epochs: 3
      min_steps: 30
      max_steps: 600
      config: &parser
        training.batcher.size: 500
        training.optimizer.learn_rate.initial_rate: 0.0005
  given_ratio: 0.5  # each of those is repeated or cut to this share of the selection
  rounds:
    tagger: {epochs: 1, min_steps: 20, config: *tagger}
    parser: {epochs: 1, min_steps: 20, config: *parser}
  bitext:  # what changes with translations
    own_embeddings:
      tagger: {affixes: true, scale: 2}
      parser: {affixes: true, scale: 7}
    least_prob: 0.5  # a head or tag with less gives no loss
    more_epochs: 1

phrases:  # the span parser, with a base or without
  parser:
    epochs: 10
    min_steps: 300
    max_steps: 5000
  foreign_steps: 2000  # at most, with a treebank in another language
  adapt:  # then it goes on with shuffled trees, which retraining has too
    epochs: 2
    min_steps: 60
    max_steps: 440
    augmenter:
      "@augmenters": spacy_xling.ShuffledPhrases.v1
      shuffle: 0.5
    config:
      training.optimizer.learn_rate.initial_rate: 0.0015
  retrain:
    epochs: 2
    min_steps: 40
    config:
      training.optimizer.learn_rate.initial_rate: 0.0005
  pool: 10000  # at most, whatever the variable is
  select_share: 0.5
  source_ratio: 0.5  # the treebank is cut to this share of the selection's words
