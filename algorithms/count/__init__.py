"""Questions about all extensions at once, answered without listing them."""
