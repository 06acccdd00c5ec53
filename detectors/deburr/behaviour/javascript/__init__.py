"""The JavaScript and TypeScript front end: its lowering, its semantics, JSX and its library."""
