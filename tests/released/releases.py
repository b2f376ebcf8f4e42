"""Where each release's pack and data are stored."""

from pathlib import Path

STORED = Path(__file__).parents[1] / "stored"
RELEASES = sorted(STORED.glob("release-*"))

# Nothing falls due, however old the stored data is by now.
NO_UPKEEP = {
    "transcript_days": 36500,
    "idle_thread_days": 36500,
    "fade_days": 1e6,
    "consolidate_after": 0,
    "review_after_minutes": 0,
}
