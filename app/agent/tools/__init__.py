"""The tools: what they take, how they run, and how their results are shown to a model."""
