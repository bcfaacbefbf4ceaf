"""The chat agent: tools, loop, claim check, auditor and budget."""
