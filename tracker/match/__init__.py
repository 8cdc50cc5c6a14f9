"""Which open models can replace a given one: its rules, records, sentences and pages."""
