"""Which words carry a judgement."""
