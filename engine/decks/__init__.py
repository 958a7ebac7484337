"""User-supplied decks: parsing, and detection of copies of a deal."""
