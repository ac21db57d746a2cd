"""What crawlers did on a site, as its logs tell."""
