"""Results as terminal text, JSON, CSV, Markdown, HTML, JUnit, SARIF and annotations."""
