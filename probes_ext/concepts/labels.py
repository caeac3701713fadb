"""What the charts of concepts call things."""

CONDITIONS = {
    "suppressed": "Suppressed",
    "suppressed_indirect": "Suppressed indirectly",
    "mentioned": "Mentioned",
    "unrelated_suppression": "Unrelated suppression",
    "absent": "Absent",
}
BANDS = "Bands are 95% intervals, clustered by concept."
