"""The review file: the sentences that a user should correct."""
