"""The history's tables, and the values that each column may hold."""

import sqlite3

VERSION = 1
APPLICATION = 0x43484E59  # "CHNY"

TABLES = (
    """CREATE TABLE rounds (
        id INTEGER PRIMARY KEY,
        played TEXT NOT NULL,
        role TEXT NOT NULL,
        medium TEXT NOT NULL,
        variant TEXT NOT NULL,
        convention TEXT NOT NULL,
        cards TEXT NOT NULL,
        answer TEXT NOT NULL,
        correct INTEGER NOT NULL,
        fault TEXT,
        seconds REAL,
        hints INTEGER NOT NULL,
        struck INTEGER NOT NULL DEFAULT 0
    )""",
    # Each review keeps the memory that followed it, so that the schedule is read from the last
    # row, and striking out a round replays only what came after.
    """CREATE TABLE reviews (
        skill TEXT NOT NULL,
        round INTEGER NOT NULL REFERENCES rounds,
        rating INTEGER NOT NULL,
        state INTEGER NOT NULL,
        step INTEGER,
        stability REAL,
        difficulty REAL,
        reviewed REAL NOT NULL,
        due REAL NOT NULL,
        PRIMARY KEY (skill, round)
    ) WITHOUT ROWID""",
    f"PRAGMA application_id = {APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)

OPTIONAL_TABLES = (
    # The ratings of rounds that are struck out, kept so that a round can be restored.
    """CREATE TABLE IF NOT EXISTS struck_reviews (
        skill TEXT NOT NULL,
        round INTEGER NOT NULL REFERENCES rounds,
        rating INTEGER NOT NULL,
        reviewed REAL NOT NULL,
        PRIMARY KEY (round, skill)
    ) WITHOUT ROWID""",
    # The rounds that came from recordings, by the names that `Origins` gives them.
    """CREATE TABLE IF NOT EXISTS origins (
        origin TEXT PRIMARY KEY,
        round INTEGER NOT NULL REFERENCES rounds
    ) WITHOUT ROWID""",
)
"""Added at the first write. A cheney that does not know them can still use the file."""

# SQLite sorts text and blobs after every number, so BETWEEN refuses them too.
_TEXT = "typeof({0}) = 'text'"
_FLAG = "{0} IN (0, 1)"
_COUNT = "typeof({0}) = 'integer' AND {0} BETWEEN 0 AND 1e9"
_MOMENT = "{0} BETWEEN 0 AND 1e11"
_RATING = "{0} IN (1, 2, 3, 4)"
_VALID_CELLS = {
    ("rounds", "id"): {
        "played": f"{_TEXT} AND substr(played, 5, 1) = '-' AND date(played) NOT NULL",
        **dict.fromkeys(("role", "medium", "variant", "convention", "cards", "answer"), _TEXT),
        "correct": _FLAG,
        "fault": f"fault IS NULL OR {_TEXT}",
        "seconds": "seconds IS NULL OR seconds BETWEEN 0 AND 1e9",
        "hints": _COUNT,
        "struck": _FLAG,
    },
    ("reviews", "round"): {
        "round": _COUNT,
        "rating": _RATING,
        "state": "state = 2 OR state IN (1, 3) AND step IN (0, 1)",
        "stability": "stability BETWEEN 1e-6 AND 1e9",
        "difficulty": "difficulty BETWEEN 1 AND 10",
        "reviewed": _MOMENT,
        "due": _MOMENT,
    },
    ("struck_reviews", "round"): {"rating": _RATING, "reviewed": _MOMENT},
}


def first_bad_cell(connection: sqlite3.Connection) -> str | None:
    """Where the history holds a value that cheney cannot have written, in words."""
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    for (table, key), rules in _VALID_CELLS.items():
        if table == "struck_reviews" and table not in tables:
            continue
        cases = " ".join(
            f"WHEN ({rule.format(column)}) IS NOT 1 THEN '{column}'"
            for column, rule in rules.items()
        )
        query = f"SELECT {key}, CASE {cases} END AS bad FROM {table} WHERE bad NOT NULL LIMIT 1"
        if found := connection.execute(query).fetchone():
            return f"the column {found[1]} of the table {table}, at round {found[0]}"
    return None
