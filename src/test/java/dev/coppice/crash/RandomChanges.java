package dev.coppice.crash;

import com.google.common.base.Joiner;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Draws statements that change the table {@code h.t} in every way, and works out in Java what rows each one leaves. */
final class RandomChanges {
    static final String SET_UP = "CREATE SCHEMA h; " + create("");

    /** One value for the table's rows, which {@link Change#seen} gives too. */
    static final String OBSERVATION = "SELECT IFNULL(STRING_AGG(FORMAT('%d=%d', id, v), ' ' ORDER BY id), '') FROM h.t";

    private final Random random;
    private int nextId;

    /** @param rows by id; they stay as they were while the dataset is deleted */
    record Change(String sql, SortedMap<Integer, Integer> rows, boolean deleted) {
        static final Change START = new Change(SET_UP, new TreeMap<>(), false);

        String seen() {
            return Joiner.on(' ').withKeyValueSeparator('=').join(rows);
        }
    }

    RandomChanges(Random random) {
        this.random = random;
    }

    private static String create(String query) {
        return "CREATE OR REPLACE TABLE h.t (id INT64, v INT64)"
                + " PARTITION BY RANGE_BUCKET(v, GENERATE_ARRAY(0, 100, 50)) CLUSTER BY id" + query;
    }

    Change after(Change last) {
        SortedMap<Integer, Integer> rows = new TreeMap<>(last.rows);
        if (last.deleted) {
            return new Change("UNDROP SCHEMA h", rows, false);
        }
        return random.nextInt(25) == 0
                ? new Change("DROP SCHEMA h CASCADE", rows, true)
                : new Change(statement(rows), rows, false);
    }

    private String statement(SortedMap<Integer, Integer> rows) {
        int remainder = random.nextInt(5);
        return switch (random.nextInt(20)) {
            case 0, 1 -> update(rows, remainder);
            case 2, 3 -> delete(rows, remainder);
            case 4, 5 ->
                "MERGE h.t USING (SELECT * FROM " + fresh(rows) + " UNION ALL SELECT * FROM " + zeroed(rows)
                        + ") s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = s.v"
                        + " WHEN NOT MATCHED THEN INSERT (id, v) VALUES (s.id, s.v)";
            case 6 ->
                "BEGIN TRANSACTION; " + insert(rows) + "; " + update(rows, remainder) + "; "
                        + delete(rows, random.nextInt(5)) + "; COMMIT";
            case 7 -> {
                rows.keySet().removeIf(id -> id % 5 == remainder);
                yield create(" AS SELECT id, v FROM h.t WHERE MOD(id, 5) != " + remainder);
            }
            case 8 -> {
                rows.values().removeIf(v -> v < 50);
                yield "DELETE h.t WHERE v < 50";
            }
            case 9 -> "ALTER TABLE h.t ADD COLUMN IF NOT EXISTS extra STRING";
            case 10 -> "ALTER TABLE h.t DROP COLUMN IF EXISTS extra";
            default -> insert(rows);
        };
    }

    private String insert(SortedMap<Integer, Integer> rows) {
        return "INSERT h.t (id, v) SELECT * FROM " + fresh(rows);
    }

    private static String update(SortedMap<Integer, Integer> rows, int remainder) {
        rows.replaceAll((id, v) -> id % 5 == remainder ? (v + 37) % 100 : v);
        return "UPDATE h.t SET v = MOD(v + 37, 100) WHERE MOD(id, 5) = " + remainder;
    }

    private static String delete(SortedMap<Integer, Integer> rows, int remainder) {
        rows.entrySet().removeIf(row -> (row.getKey() + row.getValue()) % 5 == remainder);
        return "DELETE h.t WHERE MOD(id + v, 5) = " + remainder;
    }

    /** Adds a few rows, and gives them as a table. */
    private String fresh(SortedMap<Integer, Integer> rows) {
        Map<Integer, Integer> added = new TreeMap<>();
        for (int count = 1 + random.nextInt(random.nextBoolean() ? 2 : 20); count > 0; count--) {
            added.put(nextId++, random.nextInt(100));
        }
        rows.putAll(added);
        return table(added);
    }

    /** Gives an old row the value 0, or adds such a row where there are few. */
    private String zeroed(SortedMap<Integer, Integer> rows) {
        int id = rows.size() > 20 ? rows.firstKey() : nextId++;
        rows.put(id, 0);
        return table(Map.of(id, 0));
    }

    private static String table(Map<Integer, Integer> rows) {
        return rows.entrySet().stream()
                .map(row -> "(" + row.getKey() + ", " + row.getValue() + ")")
                .collect(Collectors.joining(", ", "UNNEST(ARRAY<STRUCT<id INT64, v INT64>>[", "])"));
    }
}
