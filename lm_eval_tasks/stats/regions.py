"""The second paper's early, middle and late regions of a model."""

REGIONS = ("early", "middle", "late")


def thirds(count: int) -> dict[str, list[int]]:
    """Indices into the embeddings and then the blocks, by third of the relative depth, which runs from 0 to 1."""
    return {
        region: [index for index in range(count) if min(3 * index // (count - 1), 2) == number]
        for number, region in enumerate(REGIONS)
    }
