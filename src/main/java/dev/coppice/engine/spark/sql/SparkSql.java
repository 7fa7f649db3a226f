package dev.coppice.engine.spark.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FileGroup;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.WithRelations;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.connect.Dataset;
import org.apache.spark.sql.connect.SparkSession;
import scala.runtime.BoxedUnit;

/** Writes a plan as one statement of Spark's SQL, made of generated names and literals alone, for one session. */
public final class SparkSql {
    /** Spark would take minutes to plan more. */
    private static final int LONGEST_STATEMENT = 1_000_000;

    private static final int MOST_FUNCTIONS = 10_000;

    /** What the SQL relies on, whatever the cluster's defaults are. */
    private static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("ansi.enabled", "true"),
            Map.entry("session.timeZone", "UTC"),
            Map.entry("timestampType", "TIMESTAMP_LTZ"),
            Map.entry("caseSensitive", "true"),
            Map.entry("variable.substitute", "false"),
            Map.entry("orderByOrdinal", "false"),
            Map.entry("groupByOrdinal", "false"),
            Map.entry("decimalOperations.allowPrecisionLoss", "false"),
            Map.entry("parquet.datetimeRebaseModeInRead", "CORRECTED"),
            // Or a date in a condition would reach Parquet's reader through the Julian calendar.
            Map.entry("datetime.java8API.enabled", "true"),
            Map.entry("files.ignoreMissingFiles", "false"),
            Map.entry("files.ignoreCorruptFiles", "false"),
            // Above this, an ordered LIMIT is a sort. The heap that Spark would keep is allocated in full.
            Map.entry("execution.topKSortFallbackThreshold", "1000000"),
            Map.entry("orderingAwareLimitOffset", "true"),
            // These would move an expression that can fail ahead of its guard.
            Map.entry("subexpressionElimination.enabled", "false"),
            Map.entry("constraintPropagation.enabled", "false"),
            // It would draw the RAND of such a subquery for each row.
            Map.entry("optimizer.optimizeOneRowRelationSubquery", "false"),
            // See SparkScans on floats.
            Map.entry("optimizer.nestedPredicatePushdown.supportedFileSources", ""));

    private final SparkSession session;
    private final Cache<String, JavaCall> registered;

    /** Changes the session's settings. */
    public SparkSql(SparkSession session) {
        this.session = session;
        this.registered = Caffeine.newBuilder()
                .maximumSize(MOST_FUNCTIONS)
                .<String, JavaCall>evictionListener(
                        (name, call, cause) -> session.sql("DROP TEMPORARY FUNCTION IF EXISTS " + name))
                .build();
        SETTINGS.forEach((name, value) -> session.conf().set("spark.sql." + name, value));
    }

    /** Why Spark cannot give BigQuery's answer to the plan, in words for users. It needs no cluster and no files. */
    public static Optional<String> refusal(Rel plan) {
        try {
            return SparkSteps.statement(plan, new StatementReferences(), SparkSql::anyFile)
                                    .length()
                            > LONGEST_STATEMENT
                    ? Optional.of("The query is too long for Spark to plan")
                    : Optional.empty();
        } catch (Refusal | CoppiceException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private static List<FileGroup> anyFile(Scan scan) {
        List<Column> columns =
                scan.bindings().stream().map(Scan.Binding::source).toList();
        return List.of(new FileGroup(List.of(Path.of("")), columns, Path.of("")));
    }

    /**
     * The rows of a plan that is not refused, for {@link SparkRows} to read. Nothing runs yet.
     *
     * @param inputs the files to read for each scan, perhaps none
     */
    public Dataset<Row> frame(Rel plan, Function<Scan, List<FileGroup>> inputs) {
        Map<Scan, List<FileGroup>> groups = new IdentityHashMap<>();
        StatementReferences references = new StatementReferences();
        String sql = SparkSteps.statement(plan, references, scan -> groups.computeIfAbsent(scan, inputs));
        references
                .calls()
                .forEach((name, call) -> registered.asMap().computeIfAbsent(name, any -> register(name, call)));
        Relation.Builder query = Relation.newBuilder();
        query.getSqlBuilder().setQuery(sql);
        WithRelations.Builder statement = WithRelations.newBuilder().setRoot(query);
        references.sources().forEach((source, name) -> statement.addReferences(read(source, name)));
        return session.newDataFrame(relation -> {
            if (references.sources().isEmpty()) {
                relation.setSql(query.getSql());
            } else {
                relation.setWithRelations(statement);
            }
            return BoxedUnit.UNIT;
        });
    }

    private JavaCall register(String name, JavaCall call) {
        session.udf().register(name, call, SparkTypes.exchanged(call.result()));
        return call;
    }

    private Relation read(StatementReferences.Source source, String name) {
        return session.read()
                .schema(SparkTypes.schemaOf(source.columns()))
                // Each path is one file, never a pattern.
                .option("__globPaths__", "false")
                .option("parquet.page.verify-checksum.enabled", "true")
                .parquet(source.files().stream().map(Path::toString).toArray(String[]::new))
                .alias(name)
                .plan()
                .getRoot();
    }
}
