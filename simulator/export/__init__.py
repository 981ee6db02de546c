"""The trained network and its history as files for other programs. Nothing here needs Qt."""
