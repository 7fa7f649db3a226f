package dev.coppice.infoschema;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterators;
import dev.coppice.common.id.MemberId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.sql.statement.ColumnTypes;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.Vector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Declares one INFORMATION_SCHEMA view: the things that it has a row for, and each column's value for one.
 *
 * @param <T> what a row describes
 */
public final class MetadataView<T> {
    /** What may come before {@code INFORMATION_SCHEMA} in the view's name. */
    public enum Qualifier {
        DATASET,
        REGION,
        EITHER
    }

    private record Field<T>(String name, Type type, Function<T, @Nullable Object> value) {}

    private final String name;
    private final Qualifier qualifier;
    private final Function<Extent, Stream<T>> subjects;
    private @Nullable Permission permission;
    /** Types written as SQL are parsed only for a view that is read. */
    private final List<Supplier<List<Field<T>>>> declared = new ArrayList<>();

    private final Supplier<List<Field<T>>> fields = Suppliers.memoize(
            () -> declared.stream().flatMap(some -> some.get().stream()).toList());

    public MetadataView(String name, Qualifier qualifier, Function<Extent, Stream<T>> subjects) {
        this.name = name;
        this.qualifier = qualifier;
        this.subjects = subjects;
    }

    /** For a view that refuses a user who lacks this on the project, rather than leave rows out. */
    public MetadataView<T> needing(Permission onProject) {
        permission = onProject;
        return this;
    }

    public MetadataView<T> column(String columnName, Type type, Function<T, @Nullable Object> value) {
        declared.add(() -> List.of(new Field<>(columnName, type, value)));
        return this;
    }

    /** @param type as SQL writes it */
    public MetadataView<T> column(String columnName, String type, Function<T, @Nullable Object> value) {
        declared.add(() -> List.of(new Field<>(columnName, ColumnTypes.parse(type), value)));
        return this;
    }

    /** Adds the columns that only some views of a family have. */
    public MetadataView<T> when(boolean has, Consumer<MetadataView<T>> columns) {
        if (has) {
            columns.accept(this);
        }
        return this;
    }

    /** Any value, as its {@code toString}. */
    public MetadataView<T> text(String columnName, Function<T, @Nullable Object> value) {
        return column(columnName, ScalarType.STRING, subject -> Objects.toString(value.apply(subject), null));
    }

    public MetadataView<T> integer(String columnName, Function<T, @Nullable Number> value) {
        return column(columnName, ScalarType.INT64, subject -> {
            Number number = value.apply(subject);
            return number == null ? null : number.longValue();
        });
    }

    public MetadataView<T> timestamp(String columnName, Function<T, @Nullable Instant> value) {
        return column(columnName, ScalarType.TIMESTAMP, value::apply);
    }

    /** YES or NO. */
    public MetadataView<T> flag(String columnName, Predicate<T> value) {
        return text(columnName, subject -> value.test(subject) ? "YES" : "NO");
    }

    /** STRING columns that BigQuery has, for things that Coppice lacks or that BigQuery too leaves NULL. */
    public MetadataView<T> nulls(String... columnNames) {
        Arrays.stream(columnNames).forEach(columnName -> text(columnName, subject -> null));
        return this;
    }

    /**
     * The same for other types. An array is empty rather than NULL.
     *
     * @param columns as CREATE TABLE lists them
     */
    public MetadataView<T> absent(String columns) {
        declared.add(() -> ((StructType) ColumnTypes.parse("STRUCT<" + columns + ">"))
                .fields().stream()
                        .map(field -> new Field<T>(
                                field.name(),
                                field.type(),
                                subject -> field.type() instanceof ArrayType ? List.of() : null))
                        .toList());
        return this;
    }

    /** The three columns {@code prefix_catalog}, {@code prefix_schema} and {@code prefix_name}. */
    public MetadataView<T> names(String prefix, Function<T, @Nullable MemberId> id) {
        Function<T, Optional<MemberId>> member = subject -> Optional.ofNullable(id.apply(subject));
        return text(
                        prefix + "_catalog",
                        subject -> member.apply(subject).map(MemberId::project).orElse(null))
                .text(
                        prefix + "_schema",
                        subject -> member.apply(subject).map(MemberId::dataset).orElse(null))
                .text(
                        prefix + "_name",
                        subject -> member.apply(subject)
                                .map(found ->
                                        found instanceof TableId table ? table.table() : ((RoutineId) found).routine())
                                .orElse(null));
    }

    /** The name, the type and the value of an option. */
    MetadataView<T> option(Function<T, Option> option) {
        return text("option_name", option.andThen(Option::name))
                .text("option_type", option.andThen(Option::type))
                .text("option_value", option.andThen(Option::value));
    }

    String name() {
        return name;
    }

    Qualifier qualifier() {
        return qualifier;
    }

    /** Its rows are made only when a query runs, a batch at a time, and of only the columns that it reads. */
    Table over(Extent extent, TableId id) {
        if (permission != null) {
            extent.session().authorize(permission, extent.project());
        }
        Schema schema = Schema.of(fields.get().stream()
                .map(field -> Column.of(0, field.name, field.type))
                .toList());
        return Table.of(id, new Definition.Computed(wanted -> rows(extent, schema.places(wanted))), schema);
    }

    private RowStream rows(Extent extent, List<Integer> places) {
        List<Field<T>> wanted = places.stream().map(fields.get()::get).toList();
        Iterator<List<T>> batches = Iterators.partition(subjects.apply(extent).iterator(), 1024);
        return () -> batches.hasNext() ? batch(batches.next(), wanted) : null;
    }

    private Batch batch(List<T> some, List<Field<T>> wanted) {
        return new Batch(
                some.size(),
                wanted.stream()
                        .map(field -> Vector.of(
                                field.type,
                                Values.list(some.stream().map(field.value).toArray())))
                        .toList());
    }
}
