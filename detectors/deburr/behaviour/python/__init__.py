"""The Python front end: its lowering to the IR, its semantics and its standard library."""
