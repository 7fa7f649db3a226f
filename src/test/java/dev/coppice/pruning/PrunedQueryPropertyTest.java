package dev.coppice.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.coppice.common.CoppiceException;
import dev.coppice.engine.duckdb.cache.ScanCache;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Table;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random queries give the same rows as jobs as their plans do with no optimizer, pruner, shortcut or cache in the way. */
class PrunedQueryPropertyTest {
    private TestWarehouse warehouse;
    private Workbench bench;
    private final Multiset<Shortcut> shortcutsTaken = EnumMultiset.create(Shortcut.class);
    private int queries;
    private int changes;

    @Test
    void prunedEqualsUnpruned() {
        for (long seed = VerdictPropertyTest.SEED;
                seed < VerdictPropertyTest.SEED + VerdictPropertyTest.TABLES;
                seed++) {
            warehouse = TestWarehouse.fresh();
            bench = new Workbench(warehouse);
            Random random = new Random(seed);
            RandomTable source = new RandomTable(random);
            Table table = seed % 4 == 0 ? source.createInManyFiles(bench, "t") : source.create(bench, "t");
            bench.create(
                    "few",
                    table.schema(),
                    Layout.PLAIN,
                    List.of(bench.unpruned("SELECT * FROM t WHERE MOD(id, 97) = 0")));
            if (seed % 3 == 0) {
                warehouse.get(ScanCache.class).sweep();
                warehouse.get(ScanCache.class).fill(table);
            }
            RandomFilters filters = new RandomFilters(random, source, "");
            String place = "seed " + seed + ", " + table.layout().sql(table.schema());
            String key = keyOf(table, filters);

            checkThreePartsAddUp(filters.filter(), table, place);
            Stream.of(aggregates(filters, key), joins(filters, key), nestings(filters, key))
                    .flatMap(List::stream)
                    .forEach(sql -> assertThat(run(sql, place))
                            .as("%s: %s", place, sql)
                            .containsExactlyInAnyOrderElementsOf(bench.unpruned(sql)));
            checkLimits(filters, key, place);
            checkChanges(filters, key, place);
        }
        if (System.getProperty("pruning.tables") != null) {
            System.out.println(queries + " queries and " + changes + " changes took " + shortcutsTaken);
        }
        assertThat(Shortcut.values())
                .allMatch(shortcut -> shortcutsTaken.count(shortcut) > VerdictPropertyTest.TABLES / 20);
    }

    /** A column that the layout separates, where there is one. */
    private static String keyOf(Table table, RandomFilters filters) {
        Layout layout = table.layout();
        if (layout.partitioning() != null) {
            return table.schema().column(layout.partitioning().columnId()).name();
        }
        return layout.isClustered()
                ? table.schema().column(layout.clustering().get(0)).name()
                : filters.pick("s", "id");
    }

    private void checkThreePartsAddUp(String filter, Table table, String place) {
        List<List<Object>> parts = Stream.of(filter, "NOT (" + filter + ")", "(" + filter + ") IS NULL")
                .flatMap(part -> run("SELECT id FROM t WHERE " + part, place).stream())
                .toList();
        assertThat(parts)
                .as("%s: %s", place, filter)
                .hasSize((int) table.files().rows())
                .doesNotHaveDuplicates();
    }

    private static List<String> aggregates(RandomFilters filters, String key) {
        String column = filters.pick("i", "f + 0", "s", "y", "b", "m", "d", "ts", key);
        String time = List.of("d", "dt", "ts").contains(key) ? key : "ts";
        String group = filters.pick(
                        "DATE(#)",
                        "EXTRACT(MONTH FROM #)",
                        "EXTRACT(WEEK FROM #)",
                        "DATE_TRUNC(#, YEAR)",
                        "FORMAT_DATE('%Y-%m', DATE(#))")
                .replace("#", time);
        String measures = "COUNT(*), COUNT(" + column + "), MIN(" + column + "), MAX(" + column + ")";
        return List.of(
                "SELECT " + measures + " FROM t",
                "SELECT COUNT(*), MIN(f) = 0, MAX(f) > 1, MAX(s) FROM t WHERE " + filters.filter(),
                "SELECT " + filters.pick(group, key) + ", " + measures + " FROM t GROUP BY 1",
                "SELECT " + group + ", COUNT(*) FROM t WHERE " + filters.wrapped(key) + " GROUP BY 1");
    }

    private static List<String> joins(RandomFilters filters, String key) {
        RandomFilters left = filters.on("l");
        RandomFilters right = filters.on("r");
        Supplier<String> join = () -> filters.pick(" JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ");
        String on = " ON l." + key + " = r." + key;
        String counts = "SELECT COUNT(*), SUM(l.id), SUM(r.id) FROM ";
        return List.of(
                counts + "t l" + join.get() + "few r" + on + " WHERE " + filters.pick(left.filter(), right.filter()),
                counts + "few l" + join.get() + "t r" + on + " AND " + filters.pick(left.wrapped(key), right.filter()),
                counts + "(SELECT * FROM few WHERE " + filters.wrapped(key) + ") l" + join.get() + "t r" + on,
                counts + "t l" + join.get() + "few r" + on + join.get() + "few x ON x." + key + " = "
                        + filters.pick("l.", "r.") + key + " WHERE "
                        + filters.on(filters.pick("l", "r", "x")).wrapped(key),
                counts + "t l, few r WHERE l." + key + " = r." + key + " AND (" + left.filter() + " OR "
                        + right.filter() + ")",
                counts + "t l" + join.get() + "(SELECT MAX(id) id, MAX(" + key
                        + ") top FROM few WHERE id < 200) r ON l." + key + filters.pick(" <= top", " = top", " > top"),
                "SELECT SUM(id) FROM t WHERE " + key + filters.pick(" IN", " NOT IN") + " (SELECT " + key
                        + " FROM few WHERE id < 200)",
                "SELECT SUM(id) FROM t WHERE " + key + " >= (SELECT MAX(" + key + ") FROM few WHERE " + filters.filter()
                        + ")");
    }

    private static List<String> nestings(RandomFilters filters, String key) {
        String onKey = " WHERE " + filters.wrapped(key);
        return List.of(
                "SELECT total FROM (SELECT " + key + ", SUM(id) total FROM t GROUP BY "
                        + filters.pick(key, "ROLLUP(" + key + ", b)") + ")" + onKey,
                "SELECT SUM(id * place) FROM (SELECT *, RANK() OVER (PARTITION BY " + filters.pick(key, "b")
                        + " ORDER BY id) place FROM t)" + onKey,
                "SELECT COUNT(*) FROM (SELECT " + key + " FROM t "
                        + filters.pick("UNION ALL", "UNION DISTINCT", "EXCEPT DISTINCT") + " SELECT " + key
                        + " FROM few)" + onKey,
                "SELECT SUM(id) FROM (SELECT * FROM t ORDER BY id LIMIT 40) LEFT JOIN UNNEST([1, n]) e ON e > 9 WHERE "
                        + filters.filter());
    }

    private void checkLimits(RandomFilters filters, String key, String place) {
        String where = filters.pick("", " WHERE MOD(id, 3) = 0", " WHERE " + filters.filter());
        String top = "SELECT id FROM t" + where + " ORDER BY " + filters.pick(key, key, "f", "s", "id")
                + filters.pick("", " DESC") + filters.pick("", " NULLS FIRST", " NULLS LAST") + ", id LIMIT "
                + filters.pick("1", "7 OFFSET 2", "200");
        assertThat(run(top, place)).as("%s: %s", place, top).isEqualTo(bench.unpruned(top));

        String all = "SELECT id FROM t" + where;
        List<List<Object>> matches = bench.unpruned(all);
        assertThat(run(all + " LIMIT 20 OFFSET 1", place))
                .as("%s: %s", place, all)
                .hasSize(Math.max(0, Math.min(20, matches.size() - 1)))
                .isSubsetOf(matches);
    }

    private void checkChanges(RandomFilters filters, String key, String place) {
        String updated = filters.filter();
        checkChange("UPDATE t SET id = -id WHERE " + updated, "SELECT IF(" + updated + ", -id, id) FROM t", place);
        String matched =
                "t." + key + " = few." + key + " AND " + filters.on("t").wrapped(key);
        checkChange(
                "MERGE t USING (SELECT DISTINCT " + key + " FROM few) few ON " + matched + " WHEN MATCHED THEN DELETE",
                "SELECT id FROM t WHERE NOT EXISTS (SELECT 1 FROM few WHERE " + matched + ")",
                place);
        checkChangeByJoin(filters, key, place);
        String deleted = filters.pick(filters.wrapped(key), filters.filter());
        checkChange("DELETE t WHERE " + deleted, "SELECT id FROM t WHERE (" + deleted + ") IS NOT TRUE", place);
    }

    private void checkChangeByJoin(RandomFilters filters, String key, String place) {
        String keys = "(SELECT DISTINCT " + key + " FROM few WHERE " + filters.filter() + ") few";
        String same = "t." + key + " = few." + key;
        String matches = "EXISTS (SELECT 1 FROM " + keys + " WHERE " + same + ")";
        String own = filters.on("t").filter();
        UnaryOperator<String> changedIf = test -> "SELECT IF(" + own + " AND " + test + ", id + 5000, id) FROM t";
        switch (filters.random().nextInt(4)) {
            case 0 ->
                checkChange(
                        "UPDATE t SET id = t.id + 5000 FROM " + keys + " WHERE " + same + " AND " + own,
                        changedIf.apply(matches),
                        place);
            case 1 ->
                checkChange(
                        "MERGE t USING " + keys + " ON " + same + " WHEN NOT MATCHED BY SOURCE AND " + own
                                + " THEN UPDATE SET id = t.id + 5000",
                        changedIf.apply("NOT " + matches),
                        place);
            case 2 ->
                checkChange(
                        "MERGE t USING " + keys + " ON " + same + " AND " + own
                                + " WHEN NOT MATCHED THEN INSERT (id) VALUES (0)",
                        "SELECT id FROM t UNION ALL SELECT 0 FROM " + keys + " WHERE NOT EXISTS (SELECT 1 FROM t WHERE "
                                + same + " AND " + own + ")",
                        place);
            default -> {
                String among = key + filters.pick(" IN", " NOT IN") + " (SELECT " + key + " FROM " + keys + ")";
                checkChange("DELETE t WHERE " + among, "SELECT id FROM t WHERE (" + among + ") IS NOT TRUE", place);
            }
        }
    }

    private void checkChange(String statement, String idsAfterwards, String place) {
        List<List<Object>> expected = bench.unpruned(idsAfterwards);
        changes++;
        warehouse.run(statement);
        assertThat(HashMultiset.create(bench.unpruned("SELECT id FROM t")))
                .as("%s: %s", place, statement)
                .isEqualTo(HashMultiset.create(expected));
    }

    private List<List<Object>> run(String sql, String place) {
        try {
            queries++;
            Answer answer = warehouse.run(sql);
            QueryPruning pruning = answer.outcome().pruning();
            if (pruning != null) {
                pruning.scans()
                        .forEach(scan ->
                                shortcutsTaken.addAll(pruning.readingOf(scan).shortcuts()));
            }
            return answer.rows();
        } catch (CoppiceException e) {
            throw new AssertionError(place + ": " + sql, e);
        }
    }
}
