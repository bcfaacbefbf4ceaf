"""The pieces that the pages, the tray and the chat are made of."""
