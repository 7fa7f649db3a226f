package dev.coppice.sql.analysis.scope;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A namespace holds the names that a FROM clause offers: its columns, and its range variables. */
public final class Namespace {
    public static final Namespace EMPTY = new Namespace(List.of(), List.of());

    /** A column, or a field of a value table's rows. A hidden one is left out of {@code *}. */
    public record Entry(String name, Expr value, boolean hidden) {
        public static Entry of(PlanColumn column) {
            return new Entry(column.name(), column, false);
        }
    }

    /** A table's alias. {@code row} is the value of a value table's row, and null for an ordinary table. */
    public record Range(
            String name, Namespace columns, @Nullable Expr row) {
        public Expr value() {
            return row != null ? row : columns.asStruct();
        }

        public String lastPart() {
            return lastPartOf(name);
        }
    }

    private final List<Entry> entries;
    private final List<Range> ranges;
    private @Nullable ListMultimap<String, Entry> entriesByName;

    Namespace(List<Entry> entries, List<Range> ranges) {
        this.entries = entries;
        this.ranges = ranges;
    }

    public static Namespace of(List<Entry> entries) {
        return new Namespace(entries, List.of());
    }

    public static Namespace ofColumns(List<PlanColumn> columns) {
        return of(columns.stream().map(Entry::of).toList());
    }

    /** A value table's. A struct's fields are its columns; any other value is one column, named as the table is. */
    public static Namespace ofValue(Expr row, String alias) {
        Namespace columns = row.type() instanceof StructType struct
                ? of(IntStream.range(0, struct.fields().size())
                        .mapToObj(i -> new Entry(struct.fields().get(i).name(), new Expr.Field(row, i), false))
                        .toList())
                : of(List.of(new Entry(lastPartOf(alias), row, false)));
        return alias.isEmpty() ? columns : new Namespace(columns.entries, List.of(new Range(alias, columns, row)));
    }

    private static String lastPartOf(String alias) {
        return alias.substring(alias.lastIndexOf('.') + 1);
    }

    /** These columns as one table with this alias, or with none if it is empty. */
    public Namespace as(String alias) {
        return alias.isEmpty() ? of(entries) : new Namespace(entries, List.of(new Range(alias, this, null)));
    }

    /** The names of both sides of a join. */
    public Namespace beside(Namespace right) {
        for (Range range : right.ranges) {
            if (range(range.name) != null) {
                throw CoppiceException.invalidQuery("Duplicate table alias " + range.name + " in the same FROM clause");
            }
        }
        return new Namespace(
                Stream.concat(entries.stream(), right.entries.stream()).toList(),
                Stream.concat(ranges.stream(), right.ranges.stream()).toList());
    }

    public Namespace withEntries(List<Entry> changed) {
        return new Namespace(changed, ranges);
    }

    public List<Entry> entries() {
        return entries;
    }

    public List<Range> ranges() {
        return ranges;
    }

    /** The values that {@code *} stands for. */
    public List<Expr> star() {
        return visible().stream().map(Entry::value).toList();
    }

    public List<Entry> visible() {
        return entries.stream().filter(entry -> !entry.hidden).toList();
    }

    public @Nullable Range range(String name) {
        for (Range range : ranges) {
            if (range.name.equalsIgnoreCase(name)) {
                return range;
            }
        }
        return null;
    }

    /** The tables whose alias is a quoted path that ends in this name. */
    public List<Range> rangesEndingIn(String name) {
        return ranges.stream()
                .filter(range -> range.name.contains(".") && range.lastPart().equalsIgnoreCase(name))
                .toList();
    }

    /** Whether {@code first.second} is a table's alias and a column, rather than a column and its field. */
    public boolean isQualified(String first, String second) {
        return range(first) != null
                || (!rangesEndingIn(first).isEmpty()
                        && columns(first).stream().noneMatch(column -> hasField(column.value.type(), second)));
    }

    public static boolean hasField(Type type, String name) {
        return type == ScalarType.JSON
                || (type instanceof StructType struct
                        && struct.fields().stream()
                                .anyMatch(field -> field.name().equalsIgnoreCase(name)));
    }

    public List<Entry> columns(String name) {
        if (entriesByName == null) {
            entriesByName = Multimaps.index(entries, entry -> Names.fold(entry.name));
        }
        return entriesByName.get(Names.fold(name));
    }

    /** The one column of this name, if there is any. */
    public @Nullable Entry column(String name) {
        List<Entry> found = columns(name);
        if (found.size() > 1) {
            throw CoppiceException.invalidQuery("Column name " + name + " is ambiguous");
        }
        return found.isEmpty() ? null : found.get(0);
    }

    public Stream<String> names() {
        return Stream.concat(entries.stream().map(Entry::name), ranges.stream().map(Range::lastPart));
    }

    public Expr asStruct() {
        List<Entry> fields = visible();
        return new Expr.MakeStruct(
                fields.stream().map(Entry::value).toList(),
                new StructType(fields.stream()
                        .map(entry -> new StructType.Field(entry.name, entry.value.type()))
                        .toList()));
    }
}
