"""What the command, HTTP and SDK hosts share: the classic hook protocol."""
