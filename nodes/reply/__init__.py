"""What `respond` works with: the prompt, tools, and the checks on a reply."""
