"""Translation rules from aligned trees."""
