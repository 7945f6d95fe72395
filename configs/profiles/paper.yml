# Zhang and Zhang (2020), section 5.1. `config` changes the files in configs/.
vars:
  encoder: google-bert/bert-base-multilingual-cased
  pool: 500000
  rounds: 1
layers: [7, 8, 9, 10, 11, 12]
depth: 12  # the layers are for an encoder this deep
select_share: 0.1

tagger:
  epochs: 0
  min_steps: 8000
  target_ratio: 0  # the two corpora are simply joined
  config:
    components.pgn_tagger.model.hidden: 400
    training.batcher.size: 200
    training.batcher.unit: sentences
    training.optimizer.learn_rate: 0.002

morphology:  # not in the paper
  epochs: 10
  min_steps: 100
  max_steps: 1000

parser:
  epochs: 0
  min_steps: 8000
  config:
    # The two MLPs are 600 wide: 500 for arcs and 100 for labels.
    components.biaffine_parser.model.encoder:
      "@architectures": spacy_xling.BiLSTMEncoder.v1
      hidden: 400
      depth: 3
      dropout: 0.33
    components.biaffine_parser.model.max_distance: 0
    training.batcher.size: 200
    training.batcher.unit: sentences
    training.optimizer.learn_rate: 0.002

retrain:
  continue: false
  epochs: 0
  min_steps: 8000
  source_share: 1.0
