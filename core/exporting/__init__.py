"""Tables that the user asks for. These are the only files that hold patient data in the clear."""
