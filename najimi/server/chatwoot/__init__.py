"""An agent bot for Chatwoot, and so for the email, LINE and WhatsApp inboxes that it has."""
