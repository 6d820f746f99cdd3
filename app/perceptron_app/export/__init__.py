"""Pictures for slides. They are painted afresh, so the window's size never matters."""
