package dev.coppice.execution.write;

import dev.coppice.access.Arrangement;
import dev.coppice.catalog.commit.AppendFiles;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.Recovery;
import dev.coppice.catalog.commit.ReplacePartitions;
import dev.coppice.catalog.commit.UpdateMetadata;
import dev.coppice.catalog.commit.UpdateSchema;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.write.Destination.Allowance;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.KeyConstraints;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.TableOptions;
import dev.coppice.resource.PolicyTags;
import dev.coppice.resource.Restrictions;
import dev.coppice.resource.TableRules;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.Micros;
import dev.coppice.vector.RowStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one write to a {@link Destination}. Making it checks permissions, the write mode, the schema and the
 * layout, so a job that cannot succeed fails before it reads a row.
 */
public final class DestinationWriter {
    private final Session session;
    private final Destination destination;
    private final Schema source;
    private final List<Table> originals;
    private final @Nullable Table existing;
    private final Table target;
    private final @Nullable PartitionId partition;

    /** @param source the rows' columns, which meet those of an existing table by name */
    public DestinationWriter(Session session, Destination destination, Schema source) {
        this(session, destination, source, List.of());
    }

    /** For a copy of whole tables, which takes after the first. */
    public DestinationWriter(Session session, Destination destination, List<Table> originals) {
        this(session, destination, originals.get(0).schema(), originals);
    }

    private DestinationWriter(Session session, Destination destination, Schema source, List<Table> originals) {
        this.originals = originals;
        this.session = session;
        this.destination = destination;
        this.source = source;
        TableId id = destination.table();
        session.authorize(Permission.TABLES_UPDATE_DATA, id);
        session.snapshot().dataset(id.datasetId());
        this.existing = session.snapshot().findTable(id).orElse(null);
        if (existing != null && destination.decorated().decorator().isPresent()) {
            Arrangement.PARTITIONS.check(session.access(), existing);
        }
        TableRules rules = new TableRules(session);
        this.target = existing == null ? newTable(rules) : nextVersion(existing, rules);
        this.partition =
                destination.decorated().decorator().map(target::partitionNamed).orElse(null);
        target.schema().checkStorable();
        if (existing != null) {
            checkEmptyIfAsked(existing);
        }
    }

    /** The table as a write of such rows would leave it. It throws what the write would, before it read any. */
    public static Table check(Session session, Destination destination, Schema source) {
        return new DestinationWriter(session, destination, source).target;
    }

    public Schema source() {
        return source;
    }

    /** The table as it will be, but for its files. */
    public Table target() {
        return target;
    }

    /** Writes the rows, closes them and commits. Returns the new files. */
    public List<DataFile> write(RowStream rows, QueryPlanner queries) {
        return write(rows, queries, draft -> {});
    }

    /** The same, with another change in the commit. */
    public List<DataFile> write(RowStream rows, QueryPlanner queries, Consumer<Draft> alongside) {
        List<DataFile> files = TableWrites.write(session, target, arranged(rows, stored(), queries));
        commit(files, alongside);
        return files;
    }

    /** Writes plain files of the target's schema, which keep the rows' order. Nothing is committed. */
    public List<DataFile> stage(RowStream rows, QueryPlanner queries) {
        return TableWrites.write(
                session,
                target.withLayout(Layout.PLAIN),
                arranged(rows, target.schema().columns(), queries));
    }

    private RowStream arranged(RowStream rows, List<Column> columns, QueryPlanner queries) {
        return ColumnMatcher.arrange(
                rows,
                source,
                columns,
                (column, size) -> ColumnDefaults.values(valueOfMissing(column), size, session, queries));
    }

    /** The same for a query's rows, on whichever engine suits it. */
    public List<DataFile> write(QueryExecution query, QueryPlanner queries) {
        Optional<List<DataFile>> files = TableWrites.writeOnCluster(
                session, target, query, this::withStoredColumns, ColumnMatcher.ofFields(source, stored()));
        files.ifPresent(this::commit);
        return files.orElseGet(() -> write(TableWrites.open(query, target), queries));
    }

    /** Whether plain files of the source's schema are just what writing their rows here would make. */
    public boolean takesPlainFiles() {
        return target.layout().equals(Layout.PLAIN)
                && target.schema().columns().equals(source.columns())
                && source.columns().stream().noneMatch(LimitedValues::hasLimits);
    }

    private List<Column> stored() {
        return target.layout().storedColumns(target.schema());
    }

    private Rel withStoredColumns(Rel plan) {
        List<PlanColumn> given = plan.columns();
        Map<String, Integer> places = source.placesByName();
        List<Assignment> columns = stored().stream()
                .map(column -> Optional.ofNullable(places.get(column.name()))
                        .<Expr>map(given::get)
                        .orElseGet(() -> valueOfMissing(column)))
                .map(value -> Assignment.of("", value))
                .toList();
        return new Rel.Project(plan, columns);
    }

    /** Commits files that are written already, with the ids and the partitioning of {@link #target()}. */
    public void commit(List<DataFile> files) {
        commit(files, draft -> {});
    }

    private void commit(List<DataFile> files, Consumer<Draft> alongside) {
        if (partition != null
                && files.stream().anyMatch(file -> !file.partition().equals(partition))) {
            throw CoppiceException.invalid("Some rows belong to different partitions rather than destination partition "
                    + destination.decorated().decorator().orElseThrow());
        }
        if (truncates()) {
            session.mutating(target.id(), () -> swapIn(files, alongside));
        } else {
            swapIn(files, alongside);
        }
    }

    private void swapIn(List<DataFile> files, Consumer<Draft> alongside) {
        session.commit(draft -> {
            alongside.accept(draft);
            if (existing == null
                    && (destination.mode() == WriteMode.WRITE_EMPTY
                            || !draft.snapshot().exists(target.id()))) {
                draft.createTable(target.withFiles(TableFiles.of(files)));
                new Recovery(draft).keepExpiredPartitions(originals, target);
            } else {
                writeInto(draft, files);
            }
            if (!originals.isEmpty()) {
                Restrictions.inherit(draft, session, originals, target.id());
            }
        });
    }

    /** The table exists, though perhaps only because another job has created it since this one began. */
    private void writeInto(Draft draft, List<DataFile> files) {
        if (existing != null && !target.schema().equals(existing.schema())) {
            draft.apply(new UpdateSchema(existing, target.schema(), target.layout()));
        }
        if (truncates()) {
            draft.apply(new ReplacePartitions(target, partition, files));
        } else {
            checkEmptyIfAsked(draft.snapshot().table(target.id()));
            draft.apply(new AppendFiles(target, files));
        }
        if (destination.replacesTable()) {
            Table written = draft.snapshot().table(target.id());
            draft.apply(new UpdateMetadata(written, withOptionsAsked(written)));
        }
        if (truncates()) {
            draft.audit(session.user(), "Overwrote", destination.decorated());
        }
    }

    private boolean truncates() {
        return destination.mode() == WriteMode.WRITE_TRUNCATE || destination.mode() == WriteMode.WRITE_TRUNCATE_DATA;
    }

    private void checkEmptyIfAsked(Table table) {
        if (destination.mode() == WriteMode.WRITE_EMPTY
                && !(partition == null ? table.files().list() : table.filesOf(partition)).isEmpty()) {
            throw CoppiceException.alreadyExists(destination.decorated());
        }
    }

    private Table newTable(TableRules rules) {
        TableId id = destination.table();
        if (!destination.allows(Allowance.CREATE_IF_NEEDED)) {
            throw CoppiceException.notFound(id);
        }
        rules.authorizeCreation(id);
        Table table = originals.isEmpty()
                ? Table.of(id, Definition.STORED, source)
                        .withLayout(destination.layout().resolve(source))
                : originals.get(0).likeness(id, Definition.STORED);
        Table asked = table.withOptions(destination.options().over(table.options()));
        return originals.isEmpty() ? rules.created(asked) : rules.copied(asked);
    }

    /** Policy tags go with the rows that are replaced, as on BigQuery, and come with those of a copy. */
    private Table nextVersion(Table table, TableRules rules) {
        Table changed = withOptionsAsked(changedTable(table));
        if (destination.replacesTable()) {
            return rules.resolved(changed, originals.isEmpty() ? null : changed);
        }
        if (originals.isEmpty() && !changed.schema().equals(table.schema())) {
            PolicyTags.checkChange(session, table, changed);
        }
        return rules.resolved(changed, table);
    }

    /** As on BigQuery, a table that is replaced loses its keys, and a copy brings its own. */
    private Table withOptionsAsked(Table table) {
        TableOptions options = destination.options().over(table.options());
        if (!options.equals(table.options())) {
            if (!destination.replacesTable()) {
                throw CoppiceException.invalid(table.id().describe()
                        + " exists, and its description, labels, expiration or other options differ from those given."
                        + " Leave them out, or change the table first.");
            }
            session.authorize(Permission.TABLES_UPDATE, table.id());
        }
        if (!destination.replacesTable()) {
            return table;
        }
        return table.withOptions(options.withKeys(
                originals.isEmpty() ? List.of() : KeyConstraints.carried(originals.get(0), table.schema())));
    }

    private Table changedTable(Table table) {
        table.checkWritable();
        LayoutSpec layout = LayoutSpec.of(table.layout(), table.schema());
        LayoutSpec asked = destination.layout();
        LayoutSpec comparable = asked.partitioning() == null ? layout.clusteredBy(asked.clustering()) : asked;
        if (!(asked.clustering().isEmpty() ? comparable.clusteredBy(layout.clustering()) : comparable)
                .describe()
                .equalsIgnoreCase(layout.describe())) {
            throw CoppiceException.invalid(
                    "Incompatible table partitioning specification. Expects partitioning specification "
                            + layout.describe() + ", but input partitioning specification is " + asked.describe());
        }
        boolean replacesSchema = table.schema().columns().isEmpty() || destination.replacesTable();
        if (!replacesSchema) {
            return table.withSchema(SchemaChanges.forAppend(table, source, destination.allowances()));
        }
        // A column keeps its id only if it keeps its type, since a concurrent append may still use the id. One
        // that loses its policy tag counts as dropped, so that its old values stay closed.
        List<Column> columns = new ArrayList<>();
        int lastId = table.schema().lastId();
        Map<String, Integer> places = table.schema().placesByName();
        for (Column column : source.columns()) {
            Optional<Column> same = Optional.ofNullable(places.get(column.name()))
                    .map(table.schema().columns()::get)
                    .filter(old -> old.type().equals(column.type()) && (column.isTagged() || !old.isTagged()));
            columns.add(column.withId(same.isPresent() ? same.get().id() : ++lastId));
        }
        Schema schema = new Schema(columns, lastId);
        return table.withSchema(schema).withLayout(layout.resolve(schema));
    }

    private Expr valueOfMissing(Column column) {
        if (column.equals(Column.PARTITION_TIME)
                && target.layout().partitioning() instanceof Partitioning.ByTime time) {
            Instant start = partition == null || partition.isSpecial()
                    ? time.truncate(session.now())
                    : Micros.toInstant(time.firstKey(partition));
            return new Expr.Literal(column.type(), start);
        }
        return ColumnDefaults.of(column, session);
    }
}
