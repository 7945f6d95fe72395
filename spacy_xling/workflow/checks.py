"""What the command `convert` says of the user's files, before any training."""

from itertools import islice

from wasabi import msg

from ..encoder.pieces import word_pieces
from ..limits import MIN_LEXICON_PAIRS
from .phrasing import Phrasing
from .plan import Plan

# Past either of these, the encoder has hardly seen the language's script or words.
MAX_UNKNOWN_SHARE = 0.05
MAX_PIECES_A_WORD = 3.5


def check_vocabulary(plan: Plan) -> None:
    vocabulary = plan.encoder.loaded().vocabulary._replace(respells=False)
    words = [token.text for doc in islice(plan.pool.docs(), 500) for token in doc]
    pieces, unknown_id = word_pieces(vocabulary, words), vocabulary.unknown_id
    unknown = sum(unknown_id in pieces[word] for word in words) / len(words)
    per_word = sum(len(pieces[word]) for word in words) / len(words)
    if unknown > MAX_UNKNOWN_SHARE or per_word > MAX_PIECES_A_WORD:
        msg.warn(
            f"The encoder's vocabulary barely covers this text: {unknown:.0%} of the "
            f"words have unknown pieces, and a word takes {per_word:.1f} pieces. "
            "Expect poor trees, or choose another `encoder`."
        )


def check_phrases(phrasing: Phrasing) -> None:
    lang = phrasing.plan.target.lang
    if not phrasing.plan.settings.phrases_lang:
        verdict = "another language than" if phrasing.is_foreign else "the language"
        msg.info(
            f"By its words, the treebank of `phrases` is in {verdict} {lang!r}. If "
            "that is wrong, set `phrases_lang`."
        )


def check_translations(plan: Plan) -> None:
    if plan.aligner_encoder:
        plan.aligner_encoder.loaded()
    if plan.weights.is_lexical and not plan.lexicon:
        msg.warn(
            f"There are fewer than {MIN_LEXICON_PAIRS} pairs of sentences, which is "
            "too few to learn a lexicon from. Links will come from the encoder alone."
        )
    lang = plan.source.first_lang
    if plan.base and not (plan.base.learned_from(lang) or lang in plan.source.langs):
        msg.warn(
            f"The translations are taken to be in {lang!r}, and the base has learned "
            "from no treebank of that language. Their trees will be less reliable."
        )
