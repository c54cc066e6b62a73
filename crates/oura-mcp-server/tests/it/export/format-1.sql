-- A small history in format 1, with one row of each kind.
PRAGMA application_id = 1330991681;
PRAGMA user_version = 1;
CREATE TABLE days (
    route TEXT NOT NULL, day TEXT NOT NULL, from_trends INTEGER NOT NULL, is_unfinished INTEGER NOT NULL,
    export_end TEXT NOT NULL, saved_us INTEGER NOT NULL, brief TEXT, lines TEXT NOT NULL, PRIMARY KEY (route, day)
);
CREATE TABLE stretches (route TEXT NOT NULL, kind TEXT NOT NULL, first_day TEXT NOT NULL, last_day TEXT NOT NULL);
INSERT INTO days VALUES
    ('daily_sleep', '2024-03-03', 1, 0, '2024-03-03', 1709500000000000, NULL,
        '{"id":"trends-daily_sleep-2024-03-03","day":"2024-03-03","score":55,"contributors":{}}' || char(10)),
    ('sleep', '2024-03-02', 0, 0, '2024-03-02', 1709400000000000,
        '{"average_hrv":44,"day":"2024-03-02","id":"s","type":"long_sleep"}' || char(10),
        '{"id":"s","average_hrv":44,"day":"2024-03-02","hrv":{"interval":300.0,"items":[44.0]},"type":"long_sleep"}' || char(10)),
    ('workout', '2024-03-02', 0, 0, '2024-03-02', 1709400000000000, NULL, ''),
    ('heartrate', '2024-03-02', 0, 0, '2024-03-02', 1709400000000000, NULL, '[3600000,52,"rest"]' || char(10)),
    ('ring_battery_level', '2024-03-02', 0, 0, '2024-03-02', 1709400000000000, NULL, '[0,{"level":64}]' || char(10)),
    ('ring_configuration', '1970-01-01', 0, 0, '2024-03-02', 1709400000000000, NULL, '{"id":"r","size":9}' || char(10));
INSERT INTO stretches SELECT route, iif(from_trends, 'trends', 'full'), day, day FROM days;
INSERT INTO stretches SELECT route, 'records', day, day FROM days WHERE lines != '';
