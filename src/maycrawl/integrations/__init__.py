"""maycrawl inside other crawling libraries."""
