"""HLS playlists, and which of a stream's variants to keep."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...core.models.captures import Role
from .found import Found

# Replay tools offer a player only the best variant up to about this many bits a second.
_REPLAYED_BANDWIDTH = 2_000_000


@dataclass(frozen=True, slots=True)
class Variant:
    url: str
    bandwidth: int  # bits a second, at its peak


@dataclass(frozen=True, slots=True)
class Playlist:
    """A master playlist has variants. A media playlist has a duration."""

    found: Found
    variants: tuple[Variant, ...]  # the smallest first
    seconds: float


def is_playlist(body: bytes) -> bool:
    return body[:20].removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"#EXTM3U")


def read_playlist(url: str, body: bytes) -> Playlist:
    import m3u8

    parsed, found = m3u8.parse(body.decode("utf-8-sig", "replace")), Found(url)
    keys_and_maps = (*parsed["session_keys"], *parsed["keys"], *parsed["segment_map"])
    parts = (*keys_and_maps, *parsed["media"], *parsed["segments"])
    found.add((part.get("uri") or "" for part in parts if part and not part.get("gap_tag")), Role.STREAM)
    listed = parsed["playlists"]
    # A variant with sound alone cannot stand in for a film.
    shown = [each for each in listed if not _is_sound_alone(each["stream_info"].get("codecs"))] or listed
    found.add_alternatives((each["uri"] for each in (*shown, *listed)), Role.STREAM)
    variants = [
        Variant(target, int(each["stream_info"].get("bandwidth") or 0))
        for each in shown
        for target in found.resolved([each["uri"]])
    ]
    seconds = sum(segment.get("duration") or 0 for segment in parsed["segments"])
    return Playlist(found, tuple(sorted(variants, key=lambda variant: variant.bandwidth)), seconds)


def _is_sound_alone(codecs: str | None) -> bool:
    names = (codecs or "").strip('"').lower().split(",")
    return all(name.strip().startswith(("mp4a", "ac-3", "ec-3", "opus", "flac")) for name in names)


def in_order_of_use(variants: Sequence[Variant]) -> list[Variant]:
    """The variant that a replay would choose comes first, then smaller ones, then larger."""
    small = [variant for variant in variants if variant.bandwidth <= _REPLAYED_BANDWIDTH]
    return [*reversed(small), *variants[len(small) :]]
