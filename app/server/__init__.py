"""The localhost endpoint: MemVeil's own API, and a masking proxy for OpenAI's and Anthropic's."""
