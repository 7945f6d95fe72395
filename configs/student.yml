# The student of `spacy project run distil`. `layers`, `depth`, `epochs`, `min_steps`,
# `max_steps` and `config` mean what they do in a profile. A component also has:
# `sentences`, how many of the teacher's a component learns from at most;
# `own_ratio`, up to which share of those the user's own corpus is repeated.
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
layers: [0, 2]
depth: 12

tagger:
  own_ratio: 0.05
  epochs: 2
  min_steps: 120
  config:
    components.pgn_tagger.model.language_width: 1
    components.pgn_tagger.model.hidden: 96
    components.pgn_tagger.model.dropout: 0.1

morphology:
  sentences: 10000
  own_ratio: 0.2
  epochs: 2
  min_steps: 100

parser:
  own_ratio: 0.1
  epochs: 2
  min_steps: 240
  config:
    components.biaffine_parser.model.encoder:
      "@architectures": spacy_xling.BiLSTMEncoder.v1
      hidden: 128
      depth: 2
      dropout: 0.1
    components.biaffine_parser.model.pos_width: 32
    components.biaffine_parser.model.arc_width: 128
    components.biaffine_parser.model.label_width: 47
    components.biaffine_parser.model.dropout: 0.1
    components.biaffine_parser.model.tok2vec.word_dropout: 0.05
    training.optimizer.learn_rate.initial_rate: 0.003
