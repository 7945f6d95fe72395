"""Teaches a trained pipeline from a few corrected trees."""
