"""One spec for each language whose files are analysed one by one, with no imports followed."""
