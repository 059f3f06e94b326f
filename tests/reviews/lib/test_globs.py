import pytest

from reviews.lib.globs import Files

FILES = ["README.md", "src/a.py", "src/a.pyi", "src/routes/[id]/+page.ts", "src/routes/i/x.ts", "src2/a.py"]


@pytest.mark.parametrize(
    ("glob", "matched"),
    [
        ("src/a.py", [1]),
        ("./src/", [1, 2, 3, 4]),
        ("src", [1, 2, 3, 4]),
        ("src/**", [1, 2, 3, 4]),
        ("src\\*.py", [1]),
        ("*.py", []),
        ("**/*.py", [1, 5]),
        ("**/README.md", [0]),
        ("src/**/*.{ts,pyi}", [2, 3, 4]),
        ("src/routes/[id]/**", [3]),
        ("src?/a.py", [5]),
        ("**/" * 100 + "*a" * 100, []),
        ("{a,b}" * 90, []),
    ],
    ids=lambda value: str(value)[:30],
)
def test_matching(glob, matched):
    assert Files(FILES).matching([glob]) == [FILES[index] for index in matched]
