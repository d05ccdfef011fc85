-- Inserts, an index and an aggregate, with calls to the maths library.
CREATE TABLE t(id INTEGER PRIMARY KEY, name TEXT, x REAL);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 80000)
INSERT INTO t SELECT i, printf('row%d', i * 7919 % 10007), sin(i) + ln(i) FROM n;
CREATE INDEX by_name ON t(name);
SELECT name, sum(pow(x, 1.5)) FROM t GROUP BY name;
SELECT * FROM t;
