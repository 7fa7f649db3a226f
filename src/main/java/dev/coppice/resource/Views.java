package dev.coppice.resource;

import com.google.common.collect.Streams;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.session.LocalNames;
import dev.coppice.session.Session;
import dev.coppice.session.StatementEnvironment;
import dev.coppice.sql.analysis.ResultNames;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.statement.ColumnTypes;
import dev.coppice.sql.statement.StoredText;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives a view its columns, which are always its query's. Of a stated schema, only the descriptions are kept. */
final class Views {
    private Views() {}

    /** @param old the view's previous version, whose columns a client may send back along with a new query */
    static Schema schemaOf(Session session, Table view, Definition.View definition, @Nullable Table old) {
        List<Column> stated = view.schema().columns();
        List<Column> before = old == null ? List.of() : old.schema().columns();
        boolean onlyDescribed = old != null
                && old.definition().equals(definition)
                && stated.stream().allMatch(column -> isAmong(column, before));
        List<Column> produced = onlyDescribed ? before : analyze(session, view.id(), definition);
        for (Column column : stated) {
            if (!isAmong(column, produced) && !isAmong(column, before)) {
                throw CoppiceException.invalid("Provided Schema does not match "
                        + view.id().describe() + ". Its query has no column " + column.name() + " of type "
                        + ColumnTypes.sql(column));
            }
        }
        return Schema.of(described(produced, stated));
    }

    /** What an earlier version's query gives today. It fails as creating the view would. */
    static Schema schemaOfFormer(Session session, Table former, Definition.View definition) {
        return Schema.of(described(
                analyze(session, former.id(), definition), former.schema().columns()));
    }

    private static List<Column> analyze(Session session, TableId id, Definition.View definition) {
        StatementEnvironment environment = session.environment(LocalNames.NONE);
        Rel plan = new StoredText(environment).analyzerOfView(id).query(definition.query());
        if (environment.dependencies().tables().contains(id)) {
            throw CoppiceException.invalidQuery("The view " + id + " would refer to itself");
        }
        return definition.columnNames().isEmpty()
                ? ResultNames.tableSchema(plan.columns()).columns()
                : Streams.zip(
                                ResultNames.schema(plan.columns()).columns().stream(),
                                definition.columnNames().stream(),
                                Column::withName)
                        .toList();
    }

    private static boolean isAmong(Column column, List<Column> columns) {
        return named(column, columns)
                .filter(found -> FieldTypes.difference(found, column).isEmpty()
                        && column.fields().stream().allMatch(field -> isAmong(field, found.fields())))
                .isPresent();
    }

    private static List<Column> described(List<Column> columns, List<Column> stated) {
        return columns.stream()
                .map(column -> named(column, stated)
                        .map(given -> described(column, given))
                        .orElse(column))
                .toList();
    }

    private static Column described(Column column, Column stated) {
        Column described = column.withDescription(stated.description());
        return column.fields().isEmpty()
                ? described
                : described.withFields(described(column.fields(), stated.fields()));
    }

    private static Optional<Column> named(Column column, List<Column> columns) {
        return columns.stream()
                .filter(other -> other.name().equalsIgnoreCase(column.name()))
                .findFirst();
    }
}
