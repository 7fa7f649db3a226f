package dev.coppice.job.transfer;

import dev.coppice.job.query.PreparedQuery;
import dev.coppice.job.query.Queries;
import dev.coppice.job.record.Effect;
import dev.coppice.job.record.Report;
import dev.coppice.job.session.Session;
import dev.coppice.job.statement.FileStatements;
import dev.coppice.job.write.Destination;
import dev.coppice.job.write.WriteMode;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.DataDirectory;
import dev.coppice.model.Definition;
import dev.coppice.model.FileSource;
import dev.coppice.model.PartitionId;
import dev.coppice.model.Partitioning;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Schema;
import dev.coppice.model.Table;
import dev.coppice.model.TableId;
import dev.coppice.model.Vector;
import dev.coppice.model.text.ValueText;
import dev.coppice.sql.analysis.ResultNames;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.statement.Statement;
import dev.coppice.transfer.read.ReadOptions;
import dev.coppice.transfer.write.FileWriters;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** CREATE EXTERNAL TABLE, LOAD DATA and EXPORT DATA. */
public final class TransferStatements implements FileStatements {
    private static final String PREFIX = "hive_partition_uri_prefix";

    private final ExternalFiles external;
    private final Loads loads;
    private final Exports exports;

    public TransferStatements(DataDirectory directory, ExternalFiles external, FileWriters writers, Queries queries) {
        this.external = external;
        this.loads = new Loads(external.buckets(), external.readers(), queries);
        this.exports = new Exports(directory, external.buckets(), writers);
    }

    Loads loads() {
        return loads;
    }

    Exports exports() {
        return exports;
    }

    @Override
    public Table externalTable(Statement.CreateExternalTable statement, Session session) {
        Table table = Table.of(statement.id(), new Definition.External(source(statement.input())), statement.schema())
                .withOptions(statement.options());
        return session.isRehearsal()
                ? table
                : external.define(session.user(), table, session.progress(), session::note);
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
    public Report load(Statement.Load statement, Report report, Session session) {
        FileSource source = source(statement.input());
        Destination destination = Destination.of(
                        decorated(statement, session),
                        statement.overwrites() ? WriteMode.WRITE_TRUNCATE : WriteMode.WRITE_APPEND)
                .withLayout(statement.layout(), statement.options());
        if (!session.isRehearsal()) {
            return loads.load(FileInput.of(source, statement.schema()), destination, report, session);
        }
        Loads.authorize(destination, session);
        external.buckets().checkReadable(session.user(), source.uris());
        return report.withEffect(Effect.Operation.WRITE, statement.id());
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
                : partitioning.partitionOf(Vector.Longs.encode(
                        type, ValueText.parse(type, ValueText.format(literal.type(), literal.value()))));
        return table.id().datasetId().table(table.id().table() + "$" + partitioning.label(partition));
    }

    @Override
    public Report export(Statement.Export statement, PreparedQuery rows, Report report, Session session) {
        Export export = Export.parse(statement.options());
        if (!export.path().hasWildcard()) {
            throw CoppiceException.invalidQuery(
                    "Invalid uri specification. Option 'uri' value must be a wild card URI.");
        }
        Schema schema = ResultNames.schema(rows.columns());
        exports.check(export, schema, session);
        return session.isRehearsal()
                ? report
                : report.withTransferred(exports.write(export, schema, rows::open, session));
    }
}
