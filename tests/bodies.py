"""What requests are made of. It needs no Django, so benchmarks use it too."""

PAGE = "agent-first-page"
SURFACE = "agent-surface"
PAGE_DIMENSIONS = ["discoverability", "machine-readability", "write-path", "quality-gate", "observability"]
ROUTE = {"site": "shop.example", "task": "buy"}


def score(dimension="discoverability", level=2, location="robots.txt:1-3", **more):
    return {
        "dimension": dimension,
        "level": level,
        "evidence": [{"kind": "file", "location": location}],
        **more,
    }


def page_scores(*levels):
    return [
        score(key, level) for key, level in zip(PAGE_DIMENSIONS, levels, strict=False) if level is not None
    ]


def rubric_of(dimensions=7, *, key="docs", top=2, **changes):
    """A valid definition, with four bands of about equal width."""
    most = dimensions * top
    starts = [0, most // 4 + 1, most // 2 + 1, most - 1, most + 1]
    return {
        "key": key,
        "title": "Docs",
        "bands": [
            {"bucket": bucket, "lowest": starts[at], "highest": starts[at + 1] - 1}
            for at, bucket in enumerate(("P0", "P1", "P2", "Healthy"))
        ],
        "dimensions": [
            {"key": f"d{number}", "title": f"D{number}", "anchors": [f"Level {n}" for n in range(top + 1)]}
            for number in range(dimensions)
        ],
        **changes,
    }
