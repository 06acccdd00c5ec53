"""Config, trust, file discovery, unsaved buffers, the cache and the scan phases."""
