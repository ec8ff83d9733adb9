"""What the three networks take and give. Training and running both build on this."""

from typing import Final

# The locator takes blue-green-red pixels from 0 to 255, with sides that are multiples of 32.
LOCATOR_STEP: Final = 32
LOCATOR_MAX_SIDE: Final = 8192
FACE, BACK = 0, 1
"""The classes of its oriented boxes. Two backs that nearly coincide share one box."""

CELL: Final = 8
"""Pixels to a cell of its maps, whose channels follow."""
HEAT, SURFACE, COVER = 0, 1, 2
"""Log-odds that a cell holds an index's centre, any part of a card, a hand or an arm."""
OFFSET: Final = slice(3, 5)
"""From the cell's centre to the index's, in cells."""
LOG_HEIGHT: Final = 5
"""The logarithm of the index's height in cells."""
UP: Final = slice(6, 8)
"""A unit vector from the suit sign to the rank."""
TO_MIDDLE: Final = slice(8, 10)
"""From the index to the middle of its card, in index heights."""
MAP_CHANNELS: Final = 10

# The reader takes upright crops, in the same pixels, centred on an index.
CROP_SIZE: Final = (40, 56)
"""Width and height."""
INDEX_HEIGHT: Final = 43.0
"""Pixels of a crop from the top of the rank to the foot of the suit sign."""
GLYPHS: Final = (
    *("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"),
    *("1", "E", "B", "Kn", "V", "D", "R", "H"),
    *("joker", "none"),
)
"""What can be printed above a suit sign, then a joker's corner, then anything else."""
JOKER_GLYPH, NO_GLYPH = GLYPHS.index("joker"), GLYPHS.index("none")
SUITS: Final = "CDHS"

GLYPH_ODDS: Final = slice(0, len(GLYPHS))
SUIT_ODDS: Final = slice(len(GLYPHS), len(GLYPHS) + 4)
MIRROR_ODDS: Final = len(GLYPHS) + 4
CORRECTION: Final = slice(MIRROR_ODDS + 1, MIRROR_ODDS + 5)
"""Where the index really is in the crop: x and y in index heights, log scale, radians."""
BACKS_ODDS: Final = slice(MIRROR_ODDS + 5, MIRROR_ODDS + 8)
"""For a crop of a whole box instead: whether it holds no back, one or two."""
BOX_AS_INDEX: Final = 1.3
"""Such a crop is cut as if for an index of this many times the box's height."""
BODIES: Final = (*GLYPHS[:10], "court", "joker", "none")
"""What the whole of a face shows: so many pips, a court figure or a joker; or it is no face."""
BODY_ODDS: Final = slice(BACKS_ODDS.stop, BACKS_ODDS.stop + len(BODIES))
"""For a crop of a whole face, for which `SUIT_ODDS` holds too."""
BODY_AS_INDEX: Final = 0.86
"""Such a crop is cut as if for an index of this many times the face's height."""
READER_OUTPUTS: Final = BODY_ODDS.stop
FEATURES: Final = 64 * 7 * 5
"""The size of its second output, on which a user's own deck is learned."""

# The checker takes a view from above, with two more channels that mark what has been read: the
# outlines of the cards, and their indices. The last also marks what lies beyond the picture's edge.
# Its sides and its cells are as the locator's.
CHECKED_CARD, CHECKED_FAN = 140, 200
"""The height of a card in that view. A fan is small and its signs are fine, so it is enlarged."""
CHECKER_INPUTS: Final = 5
STRAY, THING, CLIPPED = 0, 1, 2
"""Log-odds that a cell shows a face that is not marked; a hand or an object; a marked index that
is partly hidden."""
CHECKER_MAPS: Final = 3
