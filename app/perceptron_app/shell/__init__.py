"""The window around the features: commands, menus, files and the stage."""
