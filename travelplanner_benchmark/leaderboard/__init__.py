"""Submissions for upstream's leaderboard, which is the only scorer of the test split."""
