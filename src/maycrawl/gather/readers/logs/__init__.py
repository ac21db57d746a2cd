"""Access logs. Each format is one small module that turns a line into a hit."""
