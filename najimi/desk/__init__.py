"""Where the assistant meets the support team: takeovers, drafts, and webhooks."""
