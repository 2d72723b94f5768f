"""Publishing to the Hub, and making the metric loadable by name."""

from .contents import Contents, contents_to_publish
from .registration import register, unregister
from .uploads import TAG, push

__all__ = ["TAG", "Contents", "contents_to_publish", "push", "register", "unregister"]
