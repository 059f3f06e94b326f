import pytest

from reviews.probing.engine.documents import as_text


@pytest.mark.parametrize(
    ("raw", "content_type", "text"),
    [
        ("価格".encode("shift_jis"), "text/html; charset=Shift_JIS", "価格"),
        (
            '<meta charset="windows-1251">Цены'.encode("cp1251"),
            "text/html",
            '<meta charset="windows-1251">Цены',
        ),
        ("Café".encode(), "text/markdown", "Café"),
        ("Café".encode(), "text/html; charset=nonsense", "Café"),
        (b"\xef\xbb\xbfUser-agent: *\r\n# \xff", "text/plain", "User-agent: *\n# \ufffd"),
        ("Café".encode("utf-16"), "text/plain; charset=utf-8", "Café"),
    ],
)
def test_a_body_is_decoded_as_it_declares(raw, content_type, text):
    assert as_text(raw, content_type) == text
