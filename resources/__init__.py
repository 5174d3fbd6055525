"""Data that ships with MemVeil: the tagger, rules, word lists, icons and translations."""
