"""JavaScript and TypeScript, with the scripts of Vue and Svelte components."""
