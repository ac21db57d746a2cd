"""All input. Each source adds to a Site, and loads its libraries only when it is used."""
