"""The one path to the network: HTTP, robots.txt and politeness."""
