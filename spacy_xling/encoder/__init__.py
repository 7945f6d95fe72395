"""The frozen transformer: loading, trimming, running and caching it."""
