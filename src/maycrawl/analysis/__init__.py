"""Questions over all URLs, and over the real ones that a user brings."""
