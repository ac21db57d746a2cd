"""The MCP server: a front door for coding agents."""
