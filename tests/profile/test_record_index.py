"""The index of record names by table."""

from game.profile.records import Record
from tools.memory_store import MemoryStore
from tools.simulation import parse_setup


def test_index_lists_each_record_once_and_oldest_first_despite_fallback_keys():
    newer, older = Record(20, 5, 900, "0123abcd", ""), Record(10, 7, 900, "0123abcd", "")
    walls, maze = parse_setup("snake/walls"), parse_setup("snake/maze")
    store = MemoryStore({f"record:{walls.format_table_link()} {older.name}": "2 from a later version"})
    records = store.create_profile().records
    for setup in (walls, maze):
        records.add(setup, {newer.name: newer, older.name: older}, {})
    assert len(store.keys("record:")) == 5
    assert records.build_index() == {
        walls.format_table_link(): [older.name, newer.name],
        maze.format_table_link(): [older.name, newer.name],
    }
