"""Errors meant for users. Each message is one line that names the remedy."""


class IndexerError(Exception):
    pass


class UnreadablePhoto(IndexerError):
    """The file is not a picture, is damaged, or is past a limit."""


class PhotoOffline(IndexerError):
    """The file cannot be reached now. Nothing is known to be wrong with it."""


class PhotoChanged(PhotoOffline):
    """Its file holds something else than was indexed, so the photo cannot be had for now."""


class ModelUnavailable(IndexerError):
    """A model could not be downloaded, converted or loaded."""


class BrokerUnreachable(IndexerError):
    """Workers cannot be told that there is work. The work itself is safe in the database."""
