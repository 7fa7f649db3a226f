package dev.coppice.infoschema;

import com.google.common.collect.Iterators;
import dev.coppice.common.id.MemberId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import dev.coppice.vector.Batch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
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

    private final String name;
    private final Qualifier qualifier;
    private final Function<Extent, Stream<T>> subjects;
    private @Nullable Permission permission;
    private final List<Column> columns = new ArrayList<>();
    private final List<Function<T, @Nullable Object>> values = new ArrayList<>();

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
        columns.add(Column.of(0, columnName, type));
        values.add(value);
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

    String name() {
        return name;
    }

    Qualifier qualifier() {
        return qualifier;
    }

    /** Its rows are made only when a query runs, a batch at a time. */
    Table over(Extent extent, TableId id) {
        if (permission != null) {
            extent.session().authorize(permission, extent.project());
        }
        Schema schema = Schema.of(columns);

        return Table.of(
                id,
                new Definition.Computed(() -> {
                    Iterator<List<T>> batches =
                            Iterators.partition(subjects.apply(extent).iterator(), 1024);
                    return () -> batches.hasNext()
                            ? Batch.of(
                                    schema.types(),
                                    batches.next().stream().map(this::row).toList())
                            : null;
                }),
                schema);
    }

    private List<@Nullable Object> row(T subject) {
        return Values.list(values.stream().map(value -> value.apply(subject)).toArray());
    }
}
