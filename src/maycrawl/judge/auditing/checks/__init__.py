"""One family of checks in each module, each check with its own text and fix."""
