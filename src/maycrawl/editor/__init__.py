"""The language server: a front door for editors."""
