"""Which languages write an ordinal number with a stop, as in `3. Mai`."""

from typing import Any

from .stock_tokenizers import writes_ordinals

# spaCy's patterns show the habit for only a few of them.
_LANGUAGES = {
    *("bar", "bs", "cnr", "crh", "cs", "csb", "da", "de", "diq", "dsb", "et", "eu"),
    *("fi", "fit", "fkv", "fo", "frr", "gag", "gsw", "hr", "hsb", "hu", "is", "kl"),
    *("krl", "ksh", "lb", "liv", "lld", "ltg", "lv", "nb", "nds", "nn", "no", "olo"),
    *("pl", "rm", "se", "sh", "sk", "sl", "sma", "sme", "smj", "smn", "sms", "sr"),
    *("stq", "szl", "tr", "vep", "vro", "zza"),
}


def has_ordinals(lang: str, tokenizer: Any) -> bool:
    return lang in _LANGUAGES or writes_ordinals(tokenizer)
