"""Finding what a page, a style sheet, a script or a playlist needs in order to replay."""
