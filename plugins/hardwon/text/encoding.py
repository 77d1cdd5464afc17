"""Bytes as text, whatever saved them."""

#: Unicode, and the Windows code pages for Western, Chinese, Japanese, Korean, Cyrillic and Turkish text.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "gb18030", "cp950", "cp932", "cp949", "cp1251", "cp1254"),
)


def encoding_of(data: bytes) -> str:
    # Imported here, as it costs more than a whole search.
    import chardet

    found = chardet.detect(data, max_bytes=1 << 20, include_encodings=_ENCODINGS, compat_names=False)
    return found["encoding"] or "utf-8"


def decoded(data: bytes) -> str:
    """Never refuses: a few bytes that are not text must not hide the error around them."""
    return data.decode(encoding_of(data), "replace")
