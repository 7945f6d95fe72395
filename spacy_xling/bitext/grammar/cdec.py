"""What cdec needs beside the corpus's rules: glue, unknown words and its settings.

cdec's own glue and pass-through rules know only one label, which a grammar from trees
does not have.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from .counts import format_features
from .rules import GLUE, UNKNOWN, Rule

GRAMMAR, GLUE_GRAMMAR, CONFIG, WEIGHTS = (
    "grammar.gz",
    "glue",
    "cdec.ini",
    "weights.init",
)
ENGLISH, INPUT = "english.txt", "input.txt"
FILES = GRAMMAR, GLUE_GRAMMAR, CONFIG, WEIGHTS, ENGLISH, INPUT
LANGUAGE_MODEL = "english.arpa"  # which the user makes

UNKNOWN_TAGS = 3  # that an unknown word may have
# cdec builds every match of every rule, and runs out of memory on a whole grammar.
TOP, PRUNE = 15, 10

SETTINGS = f"""\
formalism=scfg
grammar={GRAMMAR}
scfg_max_span_limit=15
scfg_no_hiero_glue_grammar=true
scfg_extra_glue_grammar={GLUE_GRAMMAR}
goal={GLUE}
add_pass_through_rules=true
scfg_default_nt={UNKNOWN}
feature_function=KLanguageModel {LANGUAGE_MODEL}
feature_function=WordPenalty
cubepruning_pop_limit=20"""

# To start tuning from. Those in capitals are of cdec's own features.
FIRST_WEIGHTS = {
    "LanguageModel": 1.0,
    "LanguageModel_OOV": 0.0,
    "WordPenalty": -2.0,
    "PassThrough": -3.0,
    "log_count": 0.0,
    "log_p_given_lhs": 0.05,
    "log_p_given_foreign": 0.4,
    "log_p_given_english": 0.3,
    "log_lex_given_foreign": 0.2,
    "log_lex_given_english": 0.2,
    "log_p_unknown": 0.3,
    "rule": 0.0,
    "singleton": -0.3,
    "glue": -0.5,
}


def glue_rules(labels: Iterable[str]) -> Iterator[str]:
    """They join any phrases from left to right, so that every input has a parse."""
    for label in sorted({*labels, UNKNOWN}):
        yield str(Rule(GLUE, f"[{label},1]", f"[{label},1]"))
        both = f"[{GLUE},1] [{label},2]"
        yield f"{Rule(GLUE, both, both)} ||| glue=1"


def unknown_rules(tags: Counter[str]) -> Iterator[str]:
    """They let a word that cdec passes through stand for one with a likely tag."""
    for tag, count in sorted(tags.items(), key=lambda x: (-x[1], x[0]))[:UNKNOWN_TAGS]:
        features = format_features([("log_p_unknown", math.log(count / tags.total()))])
        yield f"{Rule(tag, f'[{UNKNOWN},1]', f'[{UNKNOWN},1]')} ||| {features}"
