"""All reading: files, HTTP, sitemaps, URL lists, logs, pages and configuration."""
