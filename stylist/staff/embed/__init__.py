"""The embed's snippets and preview, and API keys."""
