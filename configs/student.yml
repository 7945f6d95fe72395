# The students of `spacy project run distil`, whose networks are in fast.cfg and plain.cfg.
# `epochs`, `min_steps`, `max_steps` and `config` mean what they do in a profile. The
# user's own tags and trees are each repeated up to `own_ratio` of the teacher's labels.

pieces:  # static vectors of word pieces, from the teacher's encoder
  rows: 64000
  width: 256

fast:
  own_ratio: 0.05
  epochs: 6
  min_steps: 1500

plain:
  vectors:  # of whole words, from those pieces. With null there are none.
    rows: 40000
    width: 80
  own_ratio: 0.05
  epochs: 2
  min_steps: 1000
