"""The leaderboard's tables."""
