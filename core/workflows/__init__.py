"""The jobs that every interface offers."""
