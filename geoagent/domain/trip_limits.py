"""The choices and limits that the trip skills and the solver share."""

from datetime import time
from typing import Literal

Pace = Literal["relaxed", "normal", "packed"]
Favour = Literal["famous", "compact", "offbeat"]
MAX_DAYS = 21
USUAL_START, USUAL_END = time(9), time(18)
LITTLE_WALKING_KM = 1.5
# The first and the last time at which a visit in that part of the day may start.
PARTS_OF_A_DAY = {
    "morning": (time(5), time(11)),
    "afternoon": (time(12), time(16, 30)),
    "evening": (time(17), time(22)),
}
FREE_PARTS = {
    "morning": (time(0), time(13)),
    "afternoon": (time(13), time(18)),
    "evening": (time(17, 30), time(23, 59)),
}
