"""The ways of running an encoder, and every private operator of torch."""
