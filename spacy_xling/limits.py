"""The stated limits on input. docs/limits.md says what happens past each."""

MAX_SENTENCE_WORDS = 2_000
MAX_PAIR_WORDS = 100  # on either side, for joint parsing
MIN_LEXICON_PAIRS = 100
MAX_LEXICON_CELLS = 8_000_000  # each a source word with a target word of its pair
MIN_PRUNING_WORDS = 10_000
MAX_LINE_CHARS = 1_000_000
MAX_TOKEN_CHARS = 1_000
MAX_WORD_PIECES = 24
MAX_INPUT_PIECES = 512
