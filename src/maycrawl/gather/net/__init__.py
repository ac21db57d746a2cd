"""All fetching: the pool, the address guard, robots.txt, sitemaps and pages."""
