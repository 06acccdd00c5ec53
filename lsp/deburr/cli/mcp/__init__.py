"""The MCP server: deburr's commands as tools for the user's own coding agent."""
