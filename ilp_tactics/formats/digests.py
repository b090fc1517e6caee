"""Content digests of input files."""

import hashlib

from ilp_tactics.formats.sources import Source


def compute_digest(source: Source) -> str:
    """Return the SHA-256 of `source.text` and of the text of `source.includes`, in hexadecimal.

    Stored traces record this value, so its definition must not change. Paths are not hashed.
    """
    digest = hashlib.sha256(source.text.encode(errors="surrogatepass"))
    for included in (source.includes or {}).values():
        digest.update(f"\0{compute_digest(included)}".encode())
    return digest.hexdigest()
