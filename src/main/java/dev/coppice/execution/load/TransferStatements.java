package dev.coppice.execution.load;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.format.FileWriters;
import dev.coppice.format.read.ColumnMapping;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.history.Effect;
import dev.coppice.history.Report;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.session.Session;
import dev.coppice.sql.analysis.ResultNames;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.statement.Statement;
import dev.coppice.type.ScalarType;
import dev.coppice.type.ValueText;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Prepares CREATE EXTERNAL TABLE, LOAD DATA and EXPORT DATA. */
public final class TransferStatements implements FileStatements {
    private static final String PREFIX = "hive_partition_uri_prefix";

    private final ExternalFiles external;
    private final Loads loads;
    private final Exports exports;

    public TransferStatements(
            DataDirectory directory, ExternalFiles external, FileWriters writers, QueryPlanner queries) {
        this.external = external;
        this.loads = new Loads(external.buckets(), external.readers(), queries);
        this.exports = new Exports(directory, external.buckets(), writers);
    }

    public Loads loads() {
        return loads;
    }

    public Exports exports() {
        return exports;
    }

    @Override
    public Table declaredTable(Statement.CreateExternalTable statement) {
        return Table.of(statement.id(), new Definition.External(source(statement.input())), statement.schema())
                .withOptions(statement.options());
    }

    @Override
    public Table detectSchema(Table declared, Session session) {
        return external.define(session.user(), declared, ColumnMapping.NONE, session.progress(), session.notes()::add);
    }

    /** With the types of WITH PARTITION COLUMNS written into the prefix, as the API has them. */
    private static FileSource source(Statement.FileInput input) {
        Map<String, String> options = new HashMap<>(input.source().options());
        if (input.hasFolderColumns() && !options.containsKey(PREFIX)) {
            throw CoppiceException.invalidQuery("WITH PARTITION COLUMNS needs the option " + PREFIX);
        }
        String keys = input.folderColumns().stream()
                .map(column -> "/{" + column.name() + ":" + column.type().sql() + "}")
                .collect(Collectors.joining());
        options.computeIfPresent(
                PREFIX, (name, prefix) -> keys.isEmpty() ? prefix : prefix.replaceFirst("/$", "") + keys);
        ReadOptions.parse(options);
        return new FileSource(input.source().uris(), options);
    }

    @Override
    public PreparedStatement load(Statement.Load statement, Report report, Session session) {
        FileSource source = source(statement.input());
        Destination destination = Destination.of(
                        decorated(statement, session),
                        statement.overwrites() ? WriteMode.WRITE_TRUNCATE : WriteMode.WRITE_APPEND)
                .withLayout(statement.layout(), statement.options());
        Supplier<Outcome> estimate = () -> {
            Loads.authorize(destination, session);
            external.buckets().checkReadable(session.user(), source);
            return Outcome.of(report.withEffect(Effect.Operation.WRITE, statement.id()));
        };
        return new PreparedStatement(
                estimate,
                () -> Outcome.of(loads.load(FileInput.of(source, statement.schema()), destination, report, session)));
    }

    /** {@code PARTITIONS (column = value)} names the partition that holds the value. */
    private static TableId decorated(Statement.Load statement, Session session) {
        Expr.Literal literal = statement.partition();
        if (literal == null) {
            return statement.id();
        }
        Loads.authorize(Destination.of(statement.id(), WriteMode.WRITE_APPEND), session);
        Table table = session.snapshot().table(statement.id());
        Partitioning partitioning = table.layout().partitioning();
        if (partitioning == null) {
            throw CoppiceException.invalidQuery("PARTITIONS needs a partitioned table");
        }
        ScalarType type = partitioning instanceof Partitioning.ByTime ? ScalarType.TIMESTAMP : ScalarType.INT64;
        PartitionId partition = literal.value() == null
                ? PartitionId.NULL
                : partitioning.partitionOf(type.toLong(type.parse(ValueText.format(literal.type(), literal.value()))));
        return table.id().datasetId().table(table.id().table() + "$" + partitioning.label(partition));
    }

    @Override
    public PreparedStatement export(Statement.Export statement, QueryExecution rows, Report report, Session session) {
        Export export = Export.parse(statement.options());
        if (!export.path().hasWildcard()) {
            throw CoppiceException.invalidQuery(
                    "Invalid uri specification. Option 'uri' value must be a wild card URI.");
        }
        Schema schema = ResultNames.schema(rows.columns());
        exports.check(export, schema, session);
        return new PreparedStatement(
                () -> Outcome.of(report, rows),
                () -> Outcome.of(report.withTransferred(exports.write(export, schema, rows::open, session)), rows));
    }
}
