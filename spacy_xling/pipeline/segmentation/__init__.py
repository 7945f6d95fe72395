"""From text to tokens, sentences and words."""
