"""Review samples, agreement and gold sets."""
