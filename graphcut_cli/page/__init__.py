"""The marking page: a local server, and in `static/` what the browser runs."""
