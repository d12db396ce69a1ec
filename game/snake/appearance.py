"""The choices of snake color, food and board. snake.css has the art of each."""

from game.core.appearance import BRONZE, GOLD, SILVER, AppearanceOption, MedalRequirement

PREVIEW = (
    ("snake south east", "snake east west", "snake head west", "", "food"),
    ("snake north south", "", "", "", ""),
    ("snake north east", "snake east west", "snake tail west", "", ""),
)
FOOD_PREVIEW = (("snake head west", "food"),)
APPEARANCE_OPTIONS = (
    AppearanceOption(
        "snake-color",
        "Snake colour",
        ("Violet", "Blue", "Coral", "Emerald", "Pearl", "Gold"),
        PREVIEW,
        {"pearl": MedalRequirement(SILVER, 1), "gold": MedalRequirement(GOLD, 1)},
    ),
    AppearanceOption(
        "snake-food",
        "Food",
        ("Apple", "Cherries", "Carrot", "Strawberry", "Doughnut"),
        FOOD_PREVIEW,
        {"strawberry": MedalRequirement(BRONZE, 1), "doughnut": MedalRequirement(SILVER, 2)},
    ),
    AppearanceOption(
        "snake-board",
        "Board",
        ("Meadow", "Lagoon", "Dunes", "Blossom", "Glacier"),
        PREVIEW,
        {"blossom": MedalRequirement(BRONZE, 3), "glacier": MedalRequirement(SILVER, 3)},
    ),
)
