"""The words for each doubt: what is wrong, and what would help."""

from cheney.vision.table import Doubt

ADVICE = {
    Doubt.MIRRORED: (
        "The picture is mirrored. Add --mirrored, or turn off mirroring in the camera."
    ),
    Doubt.NOT_MIRRORED: ("The picture is not mirrored. Leave out --mirrored, or calibrate again."),
    Doubt.UNREAD: (
        "A card could not be read. Uncover its corner, add light or move the camera closer."
    ),
    Doubt.TWICE: (
        "One card shows twice. Use one deck, and take away any screen or mirror that shows it."
    ),
    Doubt.UNSURE: (
        "The cards are not clear enough. Add light, move the camera closer or hold it still."
    ),
    Doubt.BROKEN_GRID: (
        "This may be part of a grid. Lay it on a plain cloth, or move the backs away."
    ),
    Doubt.GAP: ("The row has a gap where a card could be. Lay the cards evenly, side by side."),
    Doubt.COVERED: (
        "Something beside the row could be covering a card. Move hands and objects away."
    ),
    Doubt.OFF_PICTURE: (
        "The row may run off the picture. Move it to the middle, or the camera back."
    ),
    Doubt.UNSETTLED: ("The cards have not come to rest. Hold them still, and take hands away."),
    Doubt.TUCKED: "Another card may be showing from under these. Spread the cards apart.",
    Doubt.TOO_LOW: "The camera is too low to read the cards. Raise the camera, and tilt it down.",
    Doubt.TOO_FAR: "The cards are too far away to read. Raise the camera and bring it closer.",
    Doubt.GREY: (
        "The picture has no colour, so red and black suits look alike. Choose a colour camera: "
        "this may be the infrared one for face log-in."
    ),
    Doubt.NO_CARD: (
        "Something is in view, but no card can be made out. Show the faces whole, add light or "
        "move the camera closer."
    ),
    Doubt.ORDER_UNKNOWN: "It is not known which end of the row comes first.",
    Doubt.ORDER_CONTRADICTED: "The row was dealt against the seat, so either end may come first.",
}
