"""What `spacy train` calls: the readers, batcher, augmenter and logger."""
