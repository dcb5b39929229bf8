BEGIN TRANSACTION;
CREATE TABLE atoms (
        session TEXT, plugin TEXT, key TEXT, value TEXT, version INTEGER,
        PRIMARY KEY (session, plugin, key));
INSERT INTO "atoms" VALUES('s1','counter','calls','2',2);
INSERT INTO "atoms" VALUES('s1','counter','commands','{"shape": "2", "value": ["echo \u00e9", "echo \u00e9"]}',2);
CREATE TABLE sessions (session TEXT PRIMARY KEY, written REAL);
INSERT INTO "sessions" VALUES('s1',1.79861675506463360779e+09);
CREATE INDEX sessions_by_age ON sessions (written);
COMMIT;
PRAGMA user_version = 1;
