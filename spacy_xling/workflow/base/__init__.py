"""The workflow `base`, which trains a base parser on many treebanks."""
