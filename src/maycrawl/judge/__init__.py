"""What a file does to a Site. It is pure: nothing here reads, fetches or waits."""
