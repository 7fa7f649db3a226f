package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the declarations of primary and foreign keys, and carries them through changes to their tables. */
public final class KeyConstraints {
    public static final String PRIMARY = "pk$";

    private KeyConstraints() {}

    public static Optional<KeyConstraint> primary(Table table) {
        return table.options().keys().stream()
                .filter(key -> key.references() == null)
                .findFirst();
    }

    public static List<String> columnNames(KeyConstraint key, Table table) {
        return key.columnIds().stream()
                .map(id -> table.schema().column(id).name())
                .toList();
    }

    /** For a foreign key that was given none. */
    public static String freeName(List<KeyConstraint> keys) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> "fk$" + number)
                .filter(name -> !isTaken(keys, name))
                .findFirst()
                .orElseThrow();
    }

    public static boolean isTaken(List<KeyConstraint> keys, String name) {
        return keys.stream().anyMatch(key -> key.name().equalsIgnoreCase(name));
    }

    /** Refuses a key whose name is that of one of the others. */
    public static void checkFree(Table table, List<KeyConstraint> others, KeyConstraint key) {
        if (isTaken(others, key.name())) {
            throw CoppiceException.invalid(table.id().describe() + " already has "
                    + (key.references() == null ? "a primary key" : "the constraint " + key.name()));
        }
    }

    public static void checkReferable(Table parent, List<String> columns) {
        if (!isPrimary(parent, columns)) {
            throw CoppiceException.invalid("A foreign key must reference the primary key of "
                    + parent.id().describe());
        }
    }

    private static boolean isPrimary(Table table, List<String> columns) {
        return primary(table)
                .filter(key -> folded(columnNames(key, table)).equals(folded(columns)))
                .isPresent();
    }

    private static List<String> folded(List<String> names) {
        return names.stream().map(Names::fold).sorted().toList();
    }

    /** A table's keys, over the columns of the same names in another schema. */
    public static List<KeyConstraint> carried(Table from, Schema to) {
        return from.options().keys().stream()
                .map(key -> new KeyConstraint(
                        key.name(),
                        columnNames(key, from).stream()
                                .map(name -> to.column(name).orElseThrow().id())
                                .toList(),
                        key.references(),
                        key.referencedColumns()))
                .toList();
    }

    /** A table's keys, without the foreign ones that reference no primary key any more. */
    public static List<KeyConstraint> stillValid(Table table, Function<TableId, Optional<Table>> tables) {
        return table.options().keys().stream()
                .filter(key -> key.references() == null
                        || tables.apply(key.references())
                                .filter(parent -> isPrimary(parent, key.referencedColumns()))
                                .isPresent())
                .toList();
    }

    /** Whether the change matters to the foreign keys that reference the table. */
    public static boolean changesPrimary(Table before, @Nullable Table after) {
        Optional<List<String>> old = primary(before).map(key -> columnNames(key, before));
        return old.isPresent()
                && (after == null
                        || !after.id().equals(before.id())
                        || !primary(after).map(key -> columnNames(key, after)).equals(old));
    }

    /**
     * A table's keys once a table that they may reference has changed. A foreign key follows a new name, and goes when
     * the primary key does.
     *
     * @param after null if it is dropped
     */
    public static List<KeyConstraint> following(List<KeyConstraint> keys, Table before, @Nullable Table after) {
        List<KeyConstraint> kept = new ArrayList<>();
        for (KeyConstraint key : keys) {
            if (!before.id().equals(key.references())) {
                kept.add(key);
            } else if (after != null) {
                List<String> columns = key.referencedColumns().stream()
                        .map(name -> renamed(name, before, after))
                        .toList();
                if (isPrimary(after, columns)) {
                    kept.add(new KeyConstraint(key.name(), key.columnIds(), after.id(), columns));
                }
            }
        }
        return kept;
    }

    private static String renamed(String name, Table before, Table after) {
        return before.schema()
                .column(name)
                .filter(column ->
                        before.key().equals(after.key()) && after.schema().has(column.id()))
                .map(column -> after.schema().column(column.id()).name())
                .orElse(name);
    }
}
