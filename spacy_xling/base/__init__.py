"""The base parsers, which have learned from many treebanks and serve any language."""
