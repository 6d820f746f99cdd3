"""The lesson on stage, with its keys, buttons and overview."""
