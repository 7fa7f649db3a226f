package dev.coppice.infoschema;

import dev.coppice.common.Names;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.KeyConstraint;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.sql.statement.ColumnTypes;
import dev.coppice.sql.statement.ObjectKind;
import dev.coppice.type.SqlLiterals;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the CREATE statement that makes a table, a dataset or a routine as it is now. */
public final class Ddl {
    private Ddl() {}

    public static String of(Table table) {
        return of(table, "");
    }

    /** @param rows a query to fill a stored table with, or empty */
    public static String of(Table table, String rows) {
        List<String> lines = new ArrayList<>();
        lines.add("CREATE " + ObjectKind.of(table).sql() + " "
                + Names.quote(table.id().toString()));
        if (table.definition() instanceof Definition.View view) {
            if (!view.columnNames().isEmpty()
                    || table.schema().columns().stream()
                            .anyMatch(column -> !column.description().isEmpty())) {
                lines.add(list(
                        "(",
                        table.schema().columns().stream()
                                .map(column -> Names.quoteIfNeeded(column.name()) + options(column))));
            }
            return statement(lines, Option.of(table), "AS " + view.query());
        }
        if (table.definition() instanceof Definition.Snapshot snapshot) {
            lines.add("CLONE " + Names.quote(snapshot.base().toString()));
        } else if (!table.schema().columns().isEmpty()) {
            lines.add(list(
                    "(",
                    Stream.concat(
                            table.schema().columns().stream().map(Ddl::column),
                            table.options().keys().stream().map(key -> key(key, table.schema())))));
            lines.add(table.layout().withClustering(List.of()).sql(table.schema()));
            lines.add(new Layout(null, table.layout().clustering()).sql(table.schema()));
        }
        return statement(lines, Option.of(table), rows.isEmpty() ? "" : "AS " + rows);
    }

    /** What follows FROM to read all of a table, as {@code t}, even one that requires a partition filter. */
    public static String everyRowOf(Table table) {
        String from = Names.quote(table.id().toString()) + " AS t";
        Partitioning partitioning = table.layout().partitioning();
        if (partitioning == null || !table.options().requirePartitionFilter()) {
            return from;
        }
        String column = Names.quoteIfNeeded(
                table.schema().column(partitioning.columnId()).name());
        return from + " WHERE t.%s IS NULL OR t.%1$s IS NOT NULL".formatted(column);
    }

    public static String of(Dataset dataset) {
        return statement(List.of("CREATE SCHEMA " + Names.quote(dataset.id().toString())), Option.of(dataset), "");
    }

    public static String of(Routine routine) {
        String header = "CREATE " + ObjectKind.of(routine).sql() + " "
                + Names.quote(routine.id().toString())
                + routine.parameters().stream().map(Ddl::parameter).collect(Collectors.joining(", ", "(", ")"));
        String returnType = returnType(routine);
        return statement(
                List.of(header + (returnType == null ? "" : " RETURNS " + returnType)),
                Option.ofDescription(routine.description()),
                switch (routine.kind()) {
                    case SCALAR_FUNCTION, AGGREGATE_FUNCTION -> "AS (\n" + routine.body() + "\n)";
                    case TABLE_VALUED_FUNCTION -> "AS " + routine.body();
                    case PROCEDURE -> routine.body();
                });
    }

    static @Nullable String returnType(Routine routine) {
        Type type = routine.returnType();
        if (type == null) {
            return null;
        }
        return routine.kind() == Routine.Kind.TABLE_VALUED_FUNCTION
                ? type.sql().replaceFirst("STRUCT", "TABLE")
                : type.sql();
    }

    static String type(Routine.Parameter parameter) {
        return parameter.type() == null ? "ANY TYPE" : parameter.type().sql();
    }

    private static String parameter(Routine.Parameter parameter) {
        String declared = Names.quoteIfNeeded(parameter.name()) + " " + type(parameter);
        return switch (parameter.mode()) {
            case IN -> declared;
            case OUT, INOUT -> parameter.mode() + " " + declared;
            case NOT_AGGREGATE -> declared + " NOT AGGREGATE";
        };
    }

    private static String column(Column column) {
        return Names.quoteIfNeeded(column.name()) + " " + ColumnTypes.sql(column, Ddl::attributes) + attributes(column);
    }

    private static String attributes(Column column) {
        return (column.defaultValue() == null ? "" : " DEFAULT " + column.defaultValue())
                + (column.required() ? " NOT NULL" : "")
                + options(column);
    }

    private static String options(Column column) {
        StringJoiner options = new StringJoiner(", ", " OPTIONS(", ")").setEmptyValue("");
        if (!column.description().isEmpty()) {
            options.add("description=" + SqlLiterals.string(column.description()));
        }
        if (column.rounding() != null) {
            options.add("rounding_mode=" + SqlLiterals.string(column.rounding().name()));
        }
        return options.toString();
    }

    private static String key(KeyConstraint key, Schema schema) {
        String columns =
                names(key.columnIds().stream().map(id -> schema.column(id).name()));
        if (key.references() == null) {
            return "PRIMARY KEY " + columns + " NOT ENFORCED";
        }
        // Only a name that was made for the key has a dollar sign.
        return (key.name().contains("$") ? "" : "CONSTRAINT " + Names.quoteIfNeeded(key.name()) + " ") + "FOREIGN KEY "
                + columns + " REFERENCES " + Names.quote(key.references().toString())
                + names(key.referencedColumns().stream()) + " NOT ENFORCED";
    }

    private static String names(Stream<String> names) {
        return names.map(Names::quoteIfNeeded).collect(Collectors.joining(", ", "(", ")"));
    }

    private static String statement(List<String> head, List<Option> options, String body) {
        String optionList = options.isEmpty()
                ? ""
                : list("OPTIONS(", options.stream().map(option -> option.name() + "=" + option.value()));
        return Stream.concat(head.stream(), Stream.of(optionList, body))
                .filter(line -> !line.isEmpty())
                .collect(Collectors.joining("\n", "", ";"));
    }

    private static String list(String opening, Stream<String> items) {
        return items.collect(Collectors.joining(",\n  ", opening + "\n  ", "\n)"));
    }
}
