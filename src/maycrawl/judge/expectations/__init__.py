"""What maycrawl.toml expects: its model, its run and its first draft."""

DEFAULT_NAME = "maycrawl.toml"
