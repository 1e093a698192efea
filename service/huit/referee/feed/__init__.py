"""An app's feed of all that happens in its games, and its delivery to a webhook."""
