"""Reading any single page: its main text, or the interstitial that took its place."""
