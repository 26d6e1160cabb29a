"""The REST API, and the guards in front of the whole server."""
