"""A language model as a second detector: in process through llama.cpp, or behind an OpenAI-compatible server."""
