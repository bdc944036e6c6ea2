"""What the tests in stages/withhold/test_withhold.py share with their longer scenarios."""

SECRET, OPEN, SHORT = (
    "http://secret.example/2024/a-story",
    "http://open.example/2024/news",
    "http://sho.example/x",
)


def urls(rows):
    return sorted(row["url"] for row in rows)
