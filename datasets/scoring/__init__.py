"""The list of the real photos and clips that cheney is scored on, and fetching them."""
