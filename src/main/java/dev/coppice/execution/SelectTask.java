package dev.coppice.execution;

import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.execution.result.Result;
import dev.coppice.execution.result.ResultCache;
import dev.coppice.execution.result.Results;
import dev.coppice.execution.write.DestinationWriter;
import dev.coppice.history.Effect;
import dev.coppice.history.Report;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.session.LocalNames;
import dev.coppice.session.Session;
import dev.coppice.session.StatementEnvironment;
import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.analysis.ResultNames;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.script.ParsedQuery;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Prepares a statement that is a bare query, whose rows come from the cache, or go into an anonymous table or a destination. */
public final class SelectTask {
    public static final String SELECT = "SELECT";

    private final QueryPlanner queries;
    private final Results results;
    private final ResultCache cache;

    public SelectTask(QueryPlanner queries, Results results) {
        this.queries = queries;
        this.results = results;
        this.cache = new ResultCache(results);
    }

    /** For a statement inside a script, pass a request with the cache off. */
    public PreparedStatement prepare(ParsedQuery query, QueryRequest request, LocalNames bindings, Session session) {
        StatementEnvironment environment = session.environment(bindings);
        QueryAnalyzer analyzer = new QueryAnalyzer(environment);
        Rel plan = query.analyze(analyzer);
        Schema schema = schemaOf(plan, request);
        Report report = reportOf(environment);
        Supplier<Outcome> estimate =
                () -> Outcome.of(report, queries.prepare(plan, session)).withRows(schema, null);
        if (request.destination() != null) {
            DestinationWriter writer = new DestinationWriter(session, request.destination(), schema);
            return new PreparedStatement(estimate, () -> write(queries.charged(plan, session), writer, report));
        }
        Optional<ResultCache.Key> key = environment
                .dependencies()
                .fingerprint()
                .filter(versions -> request.useCache() && analyzer.isCacheable() && !session.inTransaction())
                .map(versions -> ResultCache.Key.of(session, request.sql(), request.parameters(), versions));
        TableId cached = key.flatMap(known -> cache.find(known, session.access().snapshot()))
                .filter(found -> isSound(found, environment, session))
                .map(Result::id)
                .orElse(null);
        return new PreparedStatement(() -> estimate.get().withRows(schema, cached), () -> {
            if (cached != null) {
                return Outcome.of(report.asCacheHit()).withRows(schema, cached);
            }
            QueryExecution rows = queries.charged(plan, session);
            Result result = results.store(schema, rows, session);
            key.ifPresent(known -> cache.put(known, result));
            return Outcome.of(report, rows).withRows(schema, result.id());
        });
    }

    private Outcome write(QueryExecution rows, DestinationWriter writer, Report report) {
        Table written = writer.target().withFiles(TableFiles.of(writer.write(rows, queries)));
        Effect effect =
                new Effect(Effect.Operation.WRITE, written.id(), written.files().rows(), null, null);
        return Outcome.of(report.withEffect(effect), rows).withDestination(written);
    }

    private boolean isSound(Result cached, StatementEnvironment environment, Session session) {
        Stream<Table> sources =
                environment.dependencies().tables().stream().flatMap(id -> session.snapshot().findTable(id).stream());
        return !queries.isAnyKnownDamaged(Stream.concat(sources, Stream.of(cached.asTable())));
    }

    private static Schema schemaOf(Rel plan, QueryRequest request) {
        return request.destination() == null
                ? ResultNames.schema(plan.columns())
                : ResultNames.tableSchema(plan.columns());
    }

    private static Report reportOf(StatementEnvironment environment) {
        return Report.of(SELECT).withReferencedTables(environment.dependencies().tables());
    }
}
