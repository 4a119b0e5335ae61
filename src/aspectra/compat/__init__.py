"""The parts that only models of format 1 have. They are kept so that those models give the answers that they gave."""
