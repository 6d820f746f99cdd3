"""Tables and saved documents."""
