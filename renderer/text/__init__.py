"""Text equivalents of the images: alt text, the text board, names and explanations."""
