package dev.coppice.resource;

import dev.coppice.access.Arrangement;
import dev.coppice.bucket.BucketService;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Position;
import dev.coppice.common.id.TableId;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.StorageSettings;
import dev.coppice.metadata.Table;
import dev.coppice.session.LocalNames;
import dev.coppice.session.Session;
import dev.coppice.sql.statement.Alteration;
import dev.coppice.sql.statement.DefaultValues;
import dev.coppice.sql.statement.ObjectKind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides what a table or a view may be, and become. It reads through a session, and changes nothing. */
public record TableRules(Session session) {
    /** Refuses what can be told from the name alone, before any work goes into the table. */
    public void authorizeCreation(TableId id) {
        session.authorize(Permission.TABLES_CREATE, id.datasetId());
        session.snapshot().dataset(id.datasetId());
        Names.checkTable(id.table());
    }

    /** Returns the new table as it is to be stored. */
    public Table created(Table table) {
        checkSuitsKind(table, Table.of(table.id(), table.definition(), Schema.EMPTY));
        return resolved(withDefaults(table), null);
    }

    /** The same for a copy, whose columns stay as they are. */
    public Table copied(Table copy) {
        Table inheriting = withDefaults(copy);
        EncryptionKeys.check(inheriting.options().storage(), session.isEphemeral());
        return inheriting;
    }

    /** Unlike the default expirations these are settled before the commit, since the rows are rounded as they are written. */
    private Table withDefaults(Table table) {
        if (!table.definition().hasFiles()) {
            return table;
        }
        StorageSettings defaults =
                session.snapshot().dataset(table.id().datasetId()).storage().forNewTable();
        return table.withOptions(
                table.options().withStorage(table.options().storage().over(defaults)));
    }

    /** Returns the table's next version as it is to be stored. An error has the place of its alteration, if there is one. */
    Table altered(Table old, List<Alteration> alterations, BucketService buckets) {
        Table altered = old;
        for (Alteration alteration : alterations) {
            Table before = altered;
            altered = alteration.change().apply(before);
            checkColumns(before, altered, alteration.position());
        }
        if (altered.definition().getClass() != old.definition().getClass()) {
            throw CoppiceException.invalid(
                    "Cannot change the type of " + old.id().describe());
        }
        if (!Objects.equals(altered.layout().partitioning(), old.layout().partitioning())) {
            throw CoppiceException.invalid("Cannot change the partitioning of an existing table. "
                    + old.id().describe() + " has " + layoutOf(old));
        }
        if (old.definition().hasFiles()
                && !(altered.schema().equals(old.schema()) && altered.layout().equals(old.layout()))) {
            old.checkWritable();
        }
        if (altered.definition() instanceof Definition.External files && !files.equals(old.definition())) {
            ReadOptions options = ReadOptions.parse(files.source().options());
            options.checkSuits(Objects.requireNonNull(options.format()));
            buckets.checkReadable(session.user(), files.source());
        }
        checkSuitsKind(altered, old);
        Arrangement.checkChange(session.access(), old, altered);
        PolicyTags.checkChange(session, old, altered);
        return resolved(altered, old);
    }

    static void checkReplaceable(Table old, Table table) {
        ObjectKind.of(table).checkIs(ObjectKind.of(old), old.id());
        if (!layoutOf(old).equalsIgnoreCase(layoutOf(table))) {
            throw CoppiceException.invalid(
                    "Cannot replace a table with a different partitioning spec. Instead, DROP the "
                            + "table, and then recreate it. New partitioning spec is " + layoutOf(table)
                            + " and existing spec is " + layoutOf(old));
        }
    }

    private static void checkColumns(Table before, Table after, @Nullable Position position) {
        if (after.schema().equals(before.schema())) {
            return;
        }
        try {
            if (before.definition().isWritable()) {
                ColumnRules.check(before, after);
            } else if (before.definition() instanceof Definition.External) {
                ColumnRules.checkExternal(after);
            }
        } catch (CoppiceException e) {
            throw position == null ? e : e.inStatement().at(position);
        }
    }

    /** Only a table with files gains keys or a layout. One that an earlier release allowed them may keep them. */
    private static void checkSuitsKind(Table table, Table old) {
        if (table.definition().hasFiles()) {
            return;
        }
        String because = ", because it has type " + table.definition().tableType();
        if (!old.options().keys().containsAll(table.options().keys())) {
            throw CoppiceException.invalid(table.id().describe() + " cannot have tableConstraints" + because);
        }
        if (!table.layout().equals(Layout.PLAIN) && !table.layout().equals(old.layout())) {
            throw CoppiceException.invalid(table.id().describe() + " cannot be partitioned or clustered" + because);
        }
    }

    /** Checks and completes whatever is new in it since {@code old}, such as a view's query or a column's default. */
    public Table resolved(Table table, @Nullable Table old) {
        EncryptionKeys.check(table.options().storage(), session.isEphemeral());
        PolicyTags.checkSuitsKind(table);
        if (table.definition() instanceof Definition.View view) {
            return table.withSchema(Views.schemaOf(session, table, view, old));
        }
        Schema before = old == null ? Schema.EMPTY : old.schema();
        table.schema().columns().stream()
                .filter(column ->
                        column.defaultValue() != null && !before.columns().contains(column))
                .forEach(column -> DefaultValues.of(
                        column, session.environment(LocalNames.NONE).inside(table.id())));
        return table.withSchema(NewColumns.completed(table, before));
    }

    private static String layoutOf(Table table) {
        return LayoutSpec.of(table.layout(), table.schema()).describe();
    }
}
