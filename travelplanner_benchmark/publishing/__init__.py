"""Publishing to the Hub, and making the metric loadable by name."""
