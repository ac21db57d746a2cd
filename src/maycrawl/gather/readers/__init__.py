"""Bytes to records, with no network: lists, logs, sitemaps, markup and configuration."""
