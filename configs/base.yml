layers: [5, 6, 7, 8, 9, 10]
depth: 12
cache_gb: 8
words:
  unchanged: 20000
  misspelt: 0
  enciphered: 0
subtype_share: 0.25
tagger:
  epochs: 1.5
  min_steps: 120
  config:
    components.pgn_tagger.model.language_width: 1
    components.pgn_tagger.model.hidden: 128
parser:
  epochs: 3
  min_steps: 240
  config:
    components.biaffine_parser.model.arc_width: 256
    components.biaffine_parser.model.label_width: 64
    components.biaffine_parser.model.pos_width: 64
    components.biaffine_parser.model.signed: true
    components.biaffine_parser.model.tag_dropout: 0.5
    components.biaffine_parser.model.dropout: 0.2
    components.biaffine_parser.model.tok2vec.word_dropout: 0.1
    components.biaffine_parser.model.encoder:
      "@architectures": spacy_xling.SelfAttentionEncoder.v1
      width: 256
      depth: 3
      heads: 8
      hidden: 512
      max_distance: 10
      dropout: 0.1
      signed: true
