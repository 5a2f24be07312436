"""Results and lectures to pages: Jinja, then Markdown, then HTML for a screen or for print."""
