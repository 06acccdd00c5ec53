"""What the languages with braces share: one walk, one extractor and one way to delete."""
