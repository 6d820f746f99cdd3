"""What a view is: its declaration, the exhibits that it shows, and the panel that shows them."""
