package dev.coppice.metadata;

import com.google.common.collect.Maps;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.type.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Lists a table's or a result's columns in order. {@code lastId} is the highest id that any of its columns has ever
 * had.
 */
public record Schema(List<Column> columns, int lastId) implements Serializable {
    public static final Schema EMPTY = new Schema(List.of(), 0);
    public static final int MAX_COLUMNS = 10_000;
    private static final int MAX_NESTING = 15;

    public Schema {
        columns = List.copyOf(columns);
    }

    /** A new schema, whose columns get the ids 1, 2, 3 and so on. */
    public static Schema of(List<Column> columns) {
        return new Schema(
                IntStream.range(0, columns.size())
                        .mapToObj(i -> columns.get(i).withId(i + 1))
                        .toList(),
                columns.size());
    }

    public Optional<Column> column(String name) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** Each column's place from 0, by its name in any letter case, for a caller that looks for many. */
    public Map<String, Integer> placesByName() {
        Map<String, Integer> places = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int place = 0; place < columns.size(); place++) {
            places.putIfAbsent(columns.get(place).name(), place);
        }
        return places;
    }

    /** The column with this id, which the schema or its table's layout must have. */
    public Column column(int id) {
        if (id == Column.PARTITION_TIME.id()) {
            return Column.PARTITION_TIME;
        }
        return columns.stream().filter(column -> column.id() == id).findFirst().orElseThrow();
    }

    public boolean has(int id) {
        return columns.stream().anyMatch(column -> column.id() == id);
    }

    /** The names of the columns that have a policy tag, or a field with one. */
    public List<String> tagged() {
        return columns.stream().filter(Column::isTagged).map(Column::name).toList();
    }

    /** Where each column of a part of this schema is in it, from 0. */
    public List<Integer> places(Schema part) {
        return part.columns.stream().map(columns::indexOf).toList();
    }

    public List<Type> types() {
        return columns.stream().map(Column::type).toList();
    }

    /** Whether files that were written in this schema can be a table's in a later one. */
    public boolean suits(Schema later) {
        return suit(columns, later.columns);
    }

    /** They must lose no value, and lack none that is required. */
    private static boolean suit(List<Column> written, List<Column> columns) {
        if (written.equals(columns)) {
            return true;
        }
        Map<Integer, Column> unplaced = new HashMap<>(Maps.uniqueIndex(written, Column::id));
        for (Column column : columns) {
            Column same = unplaced.remove(column.id());
            if (same == null
                    ? column.required()
                    : (column.required() && !same.required()) || !suit(same.fields(), column.fields())) {
                return false;
            }
        }
        return unplaced.isEmpty();
    }

    /** With one more column, which gets a fresh id. */
    public Schema adding(Column column) {
        List<Column> longer = new ArrayList<>(columns);
        longer.add(column.withId(lastId + 1));
        return new Schema(longer, lastId + 1);
    }

    /** With this column in place of the one that has its id. */
    public Schema replacing(Column changed) {
        return new Schema(
                columns.stream()
                        .map(column -> column.id() == changed.id() ? changed : column)
                        .toList(),
                lastId);
    }

    public Schema dropping(Column dropped) {
        return new Schema(
                columns.stream().filter(column -> column.id() != dropped.id()).toList(), lastId);
    }

    /** Refuses columns that a table cannot have. */
    public void checkStorable() {
        if (columns.size() > MAX_COLUMNS) {
            throw CoppiceException.invalid("Too many columns: a table can have at most " + MAX_COLUMNS);
        }
        checkNames(columns, 0);
    }

    private static void checkNames(List<Column> siblings, int depth) {
        Set<String> seen = new HashSet<>();
        for (Column column : siblings) {
            Names.checkColumn(column.name());
            if (!seen.add(Names.fold(column.name()))) {
                throw CoppiceException.invalid("Field " + column.name() + " already exists in schema");
            }
            if (depth == MAX_NESTING && !column.fields().isEmpty()) {
                throw CoppiceException.invalid("Field " + column.name() + " is too deeply nested. The limit is "
                        + MAX_NESTING + " levels of RECORD.");
            }
            checkNames(column.fields(), depth + 1);
        }
    }
}
