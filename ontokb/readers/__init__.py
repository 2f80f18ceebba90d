"""Files, dumps and web pages to documents."""
