"""The journal's tables."""

VERSION = 1
TABLES = ("revisions", "scenes", "events", "state", "flash", "turns", "spend")
SCHEMA = """
CREATE TABLE revisions (number INTEGER PRIMARY KEY, at REAL, author TEXT, undo_to INTEGER, scene BLOB);
CREATE TABLE scenes (key TEXT PRIMARY KEY, name TEXT, scene BLOB);
CREATE TABLE events (id INTEGER PRIMARY KEY, at REAL, kind TEXT, author TEXT, text TEXT);
CREATE TABLE state (key TEXT PRIMARY KEY, value BLOB);
CREATE TABLE flash (
    day TEXT, device TEXT, writes INTEGER, automatic INTEGER, held INTEGER, PRIMARY KEY (day, device)
);
CREATE TABLE turns (
    id INTEGER PRIMARY KEY, at REAL, request TEXT, reply TEXT, verdict TEXT, cost INTEGER, detail BLOB
);
CREATE TABLE spend (id INTEGER PRIMARY KEY, day TEXT, model TEXT, amount INTEGER, settled INTEGER);
CREATE INDEX spend_by_day ON spend (day)
"""
