"""Reading and writing files: CoNLL-U, text, word links and DocBins."""
